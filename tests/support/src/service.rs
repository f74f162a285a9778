//! The local servers of `tests/services`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use reqwest::Method;
use serde_json::Value;

pub struct Service {
    pub url: String,
    /// What it printed, up to that URL.
    pub(crate) preamble: Vec<String>,
    process: Child,
}

impl Service {
    pub fn github() -> Self {
        Self::start("github")
    }

    /// Serves the bare repositories below `folder`.
    pub fn git(folder: &std::path::Path) -> Self {
        let git = Self::start("git.py");
        git.seed(serde_json::json!({ "folder": folder }));
        git
    }

    /// Teams, Slack and Jira.
    pub fn channels() -> Self {
        Self::start("channels.py")
    }

    /// With an empty bucket called `acme-state`.
    pub fn aws() -> Self {
        let aws = Self::start("aws.py");
        aws.request(Method::PUT, "/acme-state", "");
        aws
    }

    pub(crate) fn start(script: &str) -> Self {
        let mut python = Command::new(crate::tools().join("bin/python"));
        python
            .arg(crate::project().join("tests/services").join(script))
            .env("YIAC_TEST_TOOLS", crate::tools());
        let mut process = python
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut preamble = Vec::new();
        let lines = BufReader::new(process.stdout.as_mut().unwrap())
            .lines()
            .map(Result::unwrap);
        let url = lines
            .inspect(|line| preamble.push(line.clone()))
            .find(|line| line.starts_with("http://127.0.0.1:"));
        Self {
            url: url.unwrap_or_else(|| panic!("{script} did not start")),
            preamble,
            process,
        }
    }

    fn request(&self, method: Method, path: &str, body: &str) -> String {
        let client = reqwest::blocking::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .build()
            .unwrap();
        let request = client
            .request(method, format!("{}{path}", self.url))
            .header("content-type", "application/json");
        // moto refuses an anonymous request for an object, but checks no signature.
        let request = request.header(
            "authorization",
            "AWS4-HMAC-SHA256 Credential=test/0/us-east-1/s3/aws4_request",
        );
        request
            .body(body.to_owned())
            .send()
            .unwrap()
            .error_for_status()
            .unwrap()
            .text()
            .unwrap()
    }

    pub fn get(&self, path: &str) -> String {
        self.request(Method::GET, path, "")
    }

    pub fn put(&self, path: &str, body: &str) {
        self.request(Method::PUT, path, body);
    }

    pub fn seed(&self, state: Value) {
        self.request(Method::POST, "/_control/seed", &state.to_string());
    }

    /// One list of the server's state.
    pub fn all(&self, name: &str) -> Vec<Value> {
        let state: Value = serde_json::from_str(&self.get("/_control/state")).unwrap();
        state[name]
            .as_array()
            .unwrap_or_else(|| panic!("the server has no list `{name}`"))
            .clone()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
