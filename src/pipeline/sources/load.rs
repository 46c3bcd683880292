//! Opens source files, so that no parser has to.

use super::SourceFile;
use crate::model::limits;
use crate::model::problem::Problem;
use crate::pipeline::standards::Input;
use crate::pipeline::standards::dc::DSPACE_FILE;
use std::fs;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub fn load(file: &SourceFile) -> Result<Input<'_>, Problem> {
    let handle = match file.name() {
        DSPACE_FILE => fs::read_to_string(file.path.with_file_name("handle")).ok(),
        _ => None,
    };
    Ok(Input { name: file.name(), bytes: read_bytes(&file.path)?, handle })
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let unreadable = |error| Problem::io("read", path, &error);
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > limits::FILE_BYTES {
        return Err(limits::too_large());
    }
    let mut bytes = vec![0; size as usize];
    (&file).read_exact(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}
