//! Files cross the socket as contents: the host never opens a path that a client names.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use bridge_protocol::{Code, Error, Reply, Request, Result, Stage, TextKind, limits, text};

/// A file to upload, as the requests that stage it. Each piece is read when it is wanted.
pub struct Upload {
    file: fs::File,
    path: PathBuf,
    name: String,
    has_begun: bool,
}

impl Iterator for Upload {
    type Item = Result<Request>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut bytes = Vec::with_capacity(limits::UPLOAD_PIECE);
        if let Err(cause) = (&self.file).take(limits::UPLOAD_PIECE as u64).read_to_end(&mut bytes) {
            return Some(Err(Error::file("read", &self.path, cause)));
        }
        let is_over = std::mem::replace(&mut self.has_begun, true) && bytes.is_empty();
        let mime = mime_guess::from_path(&self.path).first_raw().unwrap_or_default().into();
        (!is_over).then(|| Ok(Request::Stage(Stage { name: self.name.clone(), mime, data: STANDARD.encode(bytes) })))
    }
}

/// The files that a request uploads. Its paths become the names that they are staged under.
pub fn open_uploads(request: &mut Request) -> Result<Vec<Upload>> {
    let (mut uploads, mut size) = (Vec::new(), 0);
    for (at, given) in request.steps_mut().iter_mut().flat_map(|step| step.texts_of(TextKind::File)).enumerate() {
        let path = PathBuf::from(&given);
        size += check(&path)?;
        if size > limits::UPLOAD as u64 {
            return Err(too_large(&path));
        }
        let file = fs::File::open(&path).map_err(|cause| Error::file("read", &path, cause))?;
        *given = format!("{at}/{}", path.file_name().unwrap_or_default().to_string_lossy());
        uploads.push(Upload { file, path, name: given.clone(), has_begun: false });
    }
    Ok(uploads)
}

/// The size of a file that is there to be read.
pub fn check(path: &Path) -> Result<u64> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => Err(Error::file("read", path, "it is a folder")),
        Ok(metadata) => Ok(metadata.len()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            Err(Error::new(Code::NotFound, format!("there is no file {}", path.display()), "check the path"))
        }
        Err(cause) => Err(Error::file("read", path, cause)),
    }
}

fn too_large(path: &Path) -> Error {
    Error::too_large(&format!("what is read with {}", path.display()), limits::UPLOAD)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    if check(path)? > limits::UPLOAD as u64 {
        return Err(too_large(path));
    }
    let mut contents = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(limits::UPLOAD as u64 + 1).read_to_end(&mut contents))
        .map_err(|cause| Error::file("read", path, cause))?;
    if contents.len() > limits::UPLOAD { Err(too_large(path)) } else { Ok(contents) }
}

pub fn read_stdin(limit: usize) -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin()
        .take(2 * limit as u64 + 8)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::file("read", "standard input".as_ref(), cause))?;
    if bytes.len() > 2 * limit + 4 {
        return Err(Error::too_large("standard input", limit));
    }
    text::decode(&bytes, "standard input")
}

/// Moves a reply's picture into a file.
pub fn save_image(reply: &mut Reply, file: &Path) -> Result<()> {
    let Some(image) = &mut reply.image else { return Ok(()) };
    let bytes = STANDARD.decode(std::mem::take(&mut image.data)).map_err(Error::internal)?;
    fs::write(file, bytes).map_err(|cause| Error::file("write", file, cause))?;
    image.file = Some(file.display().to_string());
    if !reply.text.is_empty() {
        let start = reply.text.rfind("\nimage ").map_or(0, |at| at + 1);
        let end = reply.text[start..].find('\n').map_or(reply.text.len(), |length| start + length);
        let prose = reply.prose().with_inserted(end, format!(" saved as {}", file.display()).into());
        *reply = std::mem::take(reply).with_prose(prose);
    }
    Ok(())
}
