//! Files cross the socket as contents: the host never opens a path that a client names.

use std::{fs, io::Read, path::Path};

use base64::{Engine, engine::general_purpose::STANDARD};
use bridge_protocol::{Code, Error, Reply, Request, Result, Stage, Step, limits};

/// The pieces of each file that a request uploads. The request's paths become the names that they are staged under.
pub fn pieces_for(request: &mut Request) -> Result<Vec<Request>> {
    let steps: &mut [Step] = match request {
        Request::Input { step, .. } => std::slice::from_mut(step),
        Request::Act { steps, .. } => steps,
        _ => &mut [],
    };
    let (mut pieces, mut room) = (Vec::new(), limits::UPLOAD);
    for (at, file) in steps.iter_mut().flat_map(|step| &mut step.files).enumerate() {
        let path = Path::new(file);
        let contents = read_at_most(path, room)?;
        room -= contents.len();
        let name = format!("{at}/{}", path.file_name().unwrap_or_default().to_string_lossy());
        let mime = mime_guess::from_path(path).first_raw().unwrap_or_default();
        let parts = contents.chunks(limits::UPLOAD_PIECE).chain(contents.is_empty().then_some(&[][..]));
        pieces.extend(
            parts.map(|part| {
                Request::Stage(Stage { name: name.clone(), mime: mime.into(), data: STANDARD.encode(part) })
            }),
        );
        *file = name;
    }
    Ok(pieces)
}

fn read_at_most(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let unreadable = |cause: std::io::Error| match cause.kind() {
        std::io::ErrorKind::NotFound => {
            Error::new(Code::NotFound, format!("there is no file {}", path.display()), "check the path")
        }
        _ => Error::file("read", path, cause),
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Error::file("upload", path, "it is not a file"));
    }
    let mut contents = Vec::new();
    if metadata.len() <= limit as u64 {
        fs::File::open(path)
            .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut contents))
            .map_err(unreadable)?;
    }
    if metadata.len() > limit as u64 || contents.len() > limit {
        Err(Error::too_large("the upload", limits::UPLOAD))
    } else {
        Ok(contents)
    }
}

/// Moves a reply's picture into a file.
pub fn save_image(reply: &mut Reply, file: &Path) -> Result<()> {
    let Some(image) = &mut reply.image else { return Ok(()) };
    let bytes = STANDARD.decode(std::mem::take(&mut image.data)).map_err(Error::internal)?;
    fs::write(file, bytes).map_err(|cause| Error::file("write", file, cause))?;
    image.file = Some(file.display().to_string());
    if !reply.text.is_empty() {
        reply.text += &format!(" saved as {}", file.display());
    }
    Ok(())
}
