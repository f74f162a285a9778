//! The debug log of the engine and its providers, which holds every secret that they see.

use std::path::PathBuf;

use yiac_engine::Environment;
use yiac_error::Error;

use crate::Host;

impl Host {
    /// Empties `file`, makes it the user's alone, and has every engine from now on add its log to it.
    pub fn log_engine_to(&mut self, file: PathBuf) -> Result<(), Error> {
        if self.in_ci() || self.var("CI") == Some("true") {
            return Err(Error::usage(
                "`--engine-log` is refused in CI, because the log holds secrets",
                "Run the same command on your own machine.",
            ));
        }
        let is_other = |it: std::fs::Metadata| !it.is_file();
        if file.symlink_metadata().is_ok_and(is_other) {
            return Err(Error::usage(
                format!("{} is not an ordinary file", file.display()),
                "Give `--engine-log` a file's name, such as engine.log.",
            ));
        }
        let replace = || {
            let folder = file.parent().unwrap_or(&file);
            tempfile::NamedTempFile::new_in(folder)?.persist(&file)?;
            Ok(())
        };
        replace().map_err(|error| Error::file(&file, error))?;
        self.engine_log = Some(file);
        Ok(())
    }

    pub fn logs_engine(&self) -> bool {
        self.engine_log.is_some()
    }

    /// The variable by which the user asks in vain for the log.
    pub fn ignored_log_variable(&self) -> Option<&'static str> {
        ["TF_LOG", "TF_LOG_PROVIDER", "TF_LOG_CORE", "TF_LOG_PATH"]
            .into_iter()
            .find(|name| !self.logs_engine() && self.var(name).is_some())
    }

    pub(crate) fn log_variables(&self) -> Environment {
        let variables = |file: &PathBuf| {
            [
                ("TF_LOG".into(), "debug".into()),
                ("TF_LOG_PATH".into(), file.into()),
            ]
        };
        self.engine_log.iter().flat_map(variables).collect()
    }
}
