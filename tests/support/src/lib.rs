//! What the end-to-end tests share. They run the built binary with the real engines and providers.

mod clouds;
mod outcome;
mod rules;
mod sandbox;
mod service;

use std::path::{Path, PathBuf};

pub use outcome::Outcome;
pub use rules::RULED_PLATFORM;
pub use sandbox::Sandbox;
pub use service::Service;

/// The top of this checkout.
pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
}

/// The folder that `scripts/tools` filled.
pub fn tools() -> PathBuf {
    let tools = std::env::var_os("YIAC_TEST_TOOLS")
        .map_or_else(|| project().join(".tools/test"), PathBuf::from);
    assert!(
        tools.join("bin/tofu").exists(),
        "the test tools are missing: run scripts/test"
    );
    tools
}

/// The `yiac` that was built with the running test.
pub fn binary() -> PathBuf {
    std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .join("yiac")
}

/// Every file below `dir`.
pub fn files(dir: &Path) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(dir)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    all.filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}
