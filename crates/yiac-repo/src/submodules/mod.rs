//! Git submodules. Their files count as the repository's own, in a checkout and at any commit.
//!
//! One that is not checked out is an empty folder, which the engine would take for a module with nothing in it. Reading
//! such a folder is therefore an error.

mod checkout;
mod mounted;
mod pinned;

use std::collections::BTreeMap;

pub(crate) use checkout::Absent;
pub use checkout::check_out;
pub(crate) use pinned::tree_at;
use yiac_error::Error;

use crate::Git;

/// One section of a `.gitmodules`.
#[derive(Default)]
struct Submodule {
    /// From the top of the repository that has it.
    path: String,
    url: String,
    /// Whether `update = none` asks git to leave it alone.
    is_skipped: bool,
}

impl Git<'_> {
    /// `source` is `--file=PATH` or `--blob=NAME`. One that does not exist has none.
    fn submodules(&self, source: &str) -> Vec<Submodule> {
        let listed = self.run(&["config", source, "--null", "--list"]);
        let listed = listed.unwrap_or_default();
        let mut all: BTreeMap<&str, Submodule> = BTreeMap::new();
        for (key, value) in listed.split('\0').filter_map(|it| it.split_once('\n')) {
            let (name, field) = key.rsplit_once('.').unwrap_or_default();
            let submodule = all.entry(name).or_default();
            match field {
                "path" => submodule.path = yiac_config::join_path("", value).unwrap_or_default(),
                "url" => submodule.url = value.to_owned(),
                "update" => submodule.is_skipped = value == "none",
                _ => {}
            }
        }
        all.into_values().filter(|it| !it.path.is_empty()).collect()
    }

    /// Runs a command that fetches a submodule, with the tokens for that.
    fn fetch_submodule(&self, args: &[&str]) -> Result<(), Error> {
        let mut command = self.command(args);
        // The URL is the repository's word, so git must refuse the protocols that it keeps for the user's own.
        command
            .envs(self.host.submodule_variables())
            .env("GIT_PROTOCOL_FROM_USER", "0");
        let output = command.output().map_err(|error| Error::failed(error, ""))?;
        if output.status.success() {
            return Ok(());
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        let fatal = complaint.lines().find(|line| line.starts_with("fatal:"));
        Err(Error::Git {
            command: args[0].to_owned(),
            complaint: fatal.unwrap_or(complaint.trim()).to_owned(),
        })
    }
}
