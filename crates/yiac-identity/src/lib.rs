//! Turns the job's identity into credentials that the engine can use.

mod arm;
mod aws;
mod broker;
mod oidc;
mod token_file;

pub use arm::Arm;
pub use broker::{Broker, Grant, Phase};
pub use oidc::Issuer;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot get an OIDC token from GitHub: {0}")]
    Request(reqwest::Error),
    #[error("cannot write the OIDC token: {0}")]
    File(#[from] std::io::Error),
    #[error("cannot sign in as the GitHub App: {0}")]
    App(#[from] yiac_github::Error),
    #[error("the account `{0}` has no `{1}`")]
    Undeclared(String, &'static str),
    #[error("this job has no {0}")]
    Lacks(&'static str),
    #[error("{0}")]
    Azure(String),
}
