//! Whoever may enter the site's folder may read the site, whatever the umask of the one who
//! published it. These are Unix's modes.

/// The bits that a folder needs, inside a folder with this mode.
pub fn for_folders(above: u32) -> u32 {
    (above & 0o011) * 0o5
}

pub fn for_files(above: u32) -> u32 {
    (above & 0o011) * 0o4
}

/// The mode with these bits added, if it lacks any.
pub fn widened(mode: u32, bits: u32) -> Option<u32> {
    (mode & bits != bits).then_some((mode | bits) & 0o7777)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_as_open_as_its_folder() {
        assert_eq!([0o755, 0o711, 0o750, 0o700].map(for_files), [0o044, 0o044, 0o040, 0]);
        assert_eq!(widened(0o2700, for_folders(0o750)), Some(0o2750));
        assert_eq!(widened(0o664, for_files(0o755)), None);
    }
}
