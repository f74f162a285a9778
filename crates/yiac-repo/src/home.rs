//! Where a consumer lies in its git repository.

use std::path::Path;

/// The path of `root` from the top of its git repository. It is empty at the top, and outside any repository.
pub fn folder_in_repository(root: &Path) -> String {
    let top = root.ancestors().find(|dir| dir.join(".git").exists());
    let below = top.and_then(|top| root.strip_prefix(top).ok());
    below.map_or_else(String::new, |it| it.to_string_lossy().into_owned())
}
