//! Writing a table, a picture or a saved file. It gets its name only once it is whole.

use std::{
    io::{self, Write},
    path::{Component, Path, PathBuf},
    time::Duration,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use bridge_protocol::{Advice, Code, Error, Image, Reply, Request, Result, SavedFile, connection::Connection, prose};
use tempfile::NamedTempFile;

#[derive(Debug, Clone)]
pub struct Destination {
    pub path: PathBuf,
    pub overwrites: bool,
}

impl Destination {
    /// For a model that has no shell. A page can talk it into a name, so it gets only new, visible files in the working folder.
    pub fn confined(name: &str) -> Result<Self> {
        let path = PathBuf::from(name);
        match path.components().collect::<Vec<_>>()[..] {
            [Component::Normal(_)] if !name.starts_with('.') => Ok(Self { path, overwrites: false }),
            _ => Err(Error::new(
                Code::BadValue,
                "the file goes into the working folder",
                "give a plain name, such as a.csv",
            )),
        }
    }

    fn exists(&self) -> Error {
        let next = prose!["use another name, or overwrite it with ", Advice::option("force")];
        Error::new(Code::Io, format!("{} exists already", self.path.display()), next)
    }

    fn failure(&self, cause: io::Error) -> Error {
        match cause.kind() {
            io::ErrorKind::AlreadyExists => self.exists(),
            kind => Error::file("write", &self.path, kind),
        }
    }

    /// Comes before the request, so that a bad path costs nothing.
    pub fn begin(&self) -> Result<NamedTempFile> {
        if self.path.is_dir() {
            return Err(Error::file("write", &self.path, "it is a folder"));
        }
        if !self.overwrites && self.path.symlink_metadata().is_ok() {
            return Err(self.exists());
        }
        // Renaming would put a plain file in the place of a device or a pipe.
        if self.path.exists() && !self.path.is_file() {
            return Err(Error::file("write", &self.path, "it is not a plain file"));
        }
        let folder = self.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        NamedTempFile::new_in(folder).map_err(|cause| self.failure(cause))
    }

    async fn collect(
        &self,
        draft: &mut NamedTempFile,
        size: u64,
        connection: &mut Connection,
        patience: Duration,
    ) -> Result<()> {
        let mut written = 0;
        while written < size {
            let piece = connection.call(&Request::Collect {}, patience).await?.file.unwrap_or_default();
            let bytes = STANDARD.decode(piece.data).map_err(Error::internal)?;
            if bytes.is_empty() {
                return Err(Error::internal("the file ended early"));
            }
            draft.write_all(&bytes).map_err(|cause| self.failure(cause))?;
            written += bytes.len() as u64;
        }
        Ok(())
    }

    /// Moves a reply's table, picture or file into the draft, and names that.
    pub async fn finish(
        &self,
        mut draft: NamedTempFile,
        mut reply: Reply,
        connection: &mut Connection,
        patience: Duration,
    ) -> Result<Reply> {
        let file = match (&mut reply.table, reply.file.take()) {
            (Some(sheet), _) => {
                let size = sheet.write_csv(&mut draft).and_then(|()| draft.as_file().metadata());
                (sheet.rows, sheet.links) = Default::default();
                SavedFile {
                    mime: "text/csv".into(),
                    size: size.map_err(|cause| self.failure(cause))?.len(),
                    ..SavedFile::default()
                }
            }
            (_, Some(file)) => self.collect(&mut draft, file.size, connection, patience).await.map(|()| file)?,
            (None, None) => {
                let Some(Image { mime, data, .. }) = reply.image.take() else { return Ok(reply) };
                let bytes = STANDARD.decode(data).map_err(Error::internal)?;
                draft.write_all(&bytes).map_err(|cause| self.failure(cause))?;
                SavedFile { mime, size: bytes.len() as u64, ..SavedFile::default() }
            }
        };
        let named = if self.overwrites { draft.persist(&self.path) } else { draft.persist_noclobber(&self.path) };
        named.map_err(|failure| self.failure(failure.error))?;
        let path = self.path.display().to_string();
        let end = reply.text.find('\n').unwrap_or(reply.text.len());
        let prose = reply.prose().with_inserted(end, format!("; saved as {path}").into());
        Ok(Reply { file: Some(SavedFile { path: Some(path), ..file }), ..reply.with_prose(prose) })
    }
}

#[test]
fn a_model_names_only_a_visible_file_in_the_working_folder() {
    assert!(Destination::confined("orders 1.csv").is_ok_and(|destination| !destination.overwrites));
    for name in ["", "/etc/x", "../x", "a/b", ".bashrc", ".."] {
        assert_eq!(Destination::confined(name).unwrap_err().code, Code::BadValue, "{name}");
    }
}
