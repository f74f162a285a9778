//! `policies test`.

use yiac_config::Disk;
use yiac_error::Error;
use yiac_exec::Phase;
use yiac_gates::{RegoTest, Unusable};

use crate::Request;

impl Request<'_> {
    /// Runs the tests of each folder that was asked for, or else those of the consumer's `policies/`.
    pub async fn test_policies(&self) -> Result<Vec<RegoTest>, Error> {
        let own = [(self.consumer.root.join("policies"), "policies".to_owned())];
        let asked_for = self.policy_dirs.iter();
        let asked_for = asked_for.map(|dir| (dir.clone(), dir.display().to_string()));
        let own = own.into_iter().filter(|_| self.policy_dirs.is_empty());
        let (session, mut tests) = (self.session(Phase::Plan)?, Vec::new());
        for (dir, name) in own.chain(asked_for) {
            let name = name.trim_end_matches('/');
            let none = || {
                Error::usage(
                    format!("there is no Rego test in {name}/"),
                    "Add a file such as policies/NAME_test.rego, with rules whose names start with `test_`.",
                )
            };
            let tree = Disk::open(&dir).map_err(|_| none())?;
            match session.gates().test_policies(&tree, "", name).await {
                Ok(found) if found.is_empty() => return Err(none()),
                Ok(found) => tests.extend(found),
                Err(Unusable::Mistakes(mistakes)) => return Err(Error::Input(mistakes)),
                Err(Unusable::NoAnswer(why)) => return Err(Error::failed(why, "")),
            }
        }
        Ok(tests)
    }
}
