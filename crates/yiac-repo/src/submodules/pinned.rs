//! A commit's files, with each submodule's as of the commit that it pins.

use std::path::{Path, PathBuf};

use yiac_config::Tree;
use yiac_error::Error;
use yiac_host::Host;

use super::checkout::is_checked_out;
use super::mounted::{Mount, mount};
use crate::Git;

/// A submodule as one commit has it.
struct Pinned {
    commit: String,
    url: String,
    /// Where it is, or would be, checked out.
    folder: PathBuf,
    /// Holds the commits that had to be fetched.
    fetched: PathBuf,
    host: Host,
}

/// The files of `commit` at and below the folder that `git` runs in.
pub(crate) fn tree_at(git: &Git, commit: &str) -> Result<Box<dyn Tree>, Error> {
    with_submodules(git, commit, git.root)
}

/// `checkout` is where the files of `git` are on disk today.
fn with_submodules(git: &Git, commit: &str, checkout: &Path) -> Result<Box<dyn Tree>, Error> {
    let tree = Box::new(git.tree(commit)?);
    let submodules = git.submodules(&format!("--blob={commit}:.gitmodules"));
    if submodules.is_empty() {
        return Ok(tree);
    }
    let prefix = git.run(&["rev-parse", "--show-prefix"])?;
    let fetched = git.run(&["rev-parse", "--git-path", "yiac-submodules"])?;
    let origin = git
        .run(&["remote", "get-url", "origin"])
        .unwrap_or_default();
    let mut mounts = Vec::new();
    for submodule in submodules {
        let Some(path) = submodule.path.strip_prefix(&prefix) else {
            continue;
        };
        let listed = git.run(&["ls-tree", "--end-of-options", commit, path])?;
        let Some(rest) = listed.strip_prefix("160000 commit ") else {
            continue;
        };
        let pinned = Pinned {
            commit: rest.split('\t').next().unwrap_or_default().to_owned(),
            url: absolute_url(&origin, &submodule.url),
            folder: checkout.join(path),
            fetched: git.root.join(&fetched),
            host: git.host.clone(),
        };
        let name = submodule.path.clone();
        let open = move || {
            let tree = pinned.open();
            tree.map_err(|error| format!("the submodule {name} cannot be read: {error}"))
        };
        mounts.push(Mount::new(path.to_owned(), open));
    }
    Ok(mount(tree, mounts))
}

impl Pinned {
    fn open(&self) -> Result<Box<dyn Tree>, Error> {
        let (host, folder) = (&self.host, &self.folder);
        let checked_out = Git { root: folder, host };
        if is_checked_out(folder) && checked_out.commit(&self.commit).is_some() {
            return with_submodules(&checked_out, &self.commit, folder);
        }
        // The checkout cannot read it either. If only this commit could, the stacks in it would seem to be deleted.
        if folder.read_dir().is_ok_and(|mut all| all.next().is_none()) {
            return Err(Error::failed("it is not checked out", ""));
        }
        let root = &self.fetched.join(&self.commit);
        std::fs::create_dir_all(root).map_err(|error| Error::file(root, error))?;
        let own = Git { root, host };
        own.run(&["init", "--quiet"])?;
        if own.commit(&self.commit).is_none() {
            own.run(&["config", "--", "remote.origin.url", &self.url])?;
            own.fetch_submodule(&["fetch", "--no-tags", "--depth=1", "origin", &self.commit])?;
        }
        with_submodules(&own, &self.commit, folder)
    }
}

/// A submodule's URL may be relative to that of the repository which has it.
fn absolute_url(origin: &str, url: &str) -> String {
    if !url.starts_with("./") && !url.starts_with("../") {
        return url.to_owned();
    }
    let (mut base, mut rest) = (
        format!("{}/", origin.trim_end_matches('/')),
        url.trim_start_matches("./"),
    );
    while let Some(above) = rest.strip_prefix("../") {
        base.pop();
        base.truncate(base.rfind(['/', ':']).map_or(0, |at| at + 1));
        rest = above;
    }
    base + rest
}

#[cfg(test)]
mod tests {
    use super::absolute_url;

    #[test]
    fn a_relative_url_starts_at_the_origin() {
        for (origin, url, expected) in [
            (
                "https://host/team/infra.git",
                "../lib.git",
                "https://host/team/lib.git",
            ),
            (
                "https://host/team/infra/",
                "../../other/lib",
                "https://host/other/lib",
            ),
            (
                "git@host:team/infra",
                "../../other/lib",
                "git@host:other/lib",
            ),
            ("/srv/infra", "./lib", "/srv/infra/lib"),
            ("/srv/infra", "https://host/lib", "https://host/lib"),
        ] {
            assert_eq!(absolute_url(origin, url), expected);
        }
    }
}
