//! A consumer in a folder of its own, with an environment that reaches nothing but loopback.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::{Outcome, Service, binary, files, project, tools};

pub struct Sandbox {
    top: TempDir,
    /// The consumer.
    pub root: PathBuf,
    /// All that commands get; nothing is inherited.
    pub env: BTreeMap<String, OsString>,
}

impl Sandbox {
    /// An empty folder.
    pub fn empty() -> Self {
        let top = tempfile::Builder::new()
            .prefix("yiac-test-")
            .tempdir()
            .unwrap();
        let at = |name: &str| top.path().canonicalize().unwrap().join(name);
        ["infra", "home", "tmp"]
            .iter()
            .for_each(|name| fs::create_dir(at(name)).unwrap());
        let path = [
            tools().join("bin").into_os_string(),
            std::env::var_os("PATH").unwrap(),
        ]
        .join(OsStr::new(":"));
        let env = [
            ("PATH", path),
            ("HOME", at("home").into()),
            ("TMPDIR", at("tmp").into()),
            ("TF_BACKEND_BASE_PATH", at("state").into()),
            // Shared between tests, as it is between a user's repositories.
            (
                "YIAC_CACHE_DIR",
                binary().with_file_name("test-store").into(),
            ),
            ("YIAC_TEST_TOOLS", tools().into()),
            ("TF_CLI_CONFIG_FILE", tools().join("mirror.tfrc").into()),
            ("AWS_EC2_METADATA_DISABLED", "true".into()),
            ("HTTP_PROXY", "http://127.0.0.1:9".into()),
            ("HTTPS_PROXY", "http://127.0.0.1:9".into()),
            ("NO_PROXY", "127.0.0.1".into()),
        ];
        Self {
            root: at("infra"),
            env: env
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
            top,
        }
    }

    /// A consumer with local state and no stack.
    pub fn local() -> Self {
        let sandbox = Self::empty();
        sandbox.write("config.yaml", "backend: {type: local, key: lab}\n");
        sandbox
    }

    /// A copy of one of `examples/`.
    pub fn example(name: &str) -> Self {
        let (sandbox, from) = (Self::empty(), project().join("examples").join(name));
        for file in files(&from) {
            sandbox.write(
                file.strip_prefix(&from).unwrap().to_str().unwrap(),
                fs::read(&file).unwrap(),
            );
        }
        sandbox
    }

    /// A path beside the consumer.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.root.with_file_name(name)
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.to_owned(), value.into());
    }

    /// Points AWS clients at the local server, with no credentials.
    pub fn reach(&mut self, aws: &Service) {
        for name in ["AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_STS", "HTTP_PROXY"] {
            self.set(name, &aws.url);
        }
    }

    /// Leaves on PATH only this script and the system's programs.
    pub fn script(&mut self, program: &str, script: &str) {
        let bin = self.beside("bin");
        self.write(
            &format!("../bin/{program}"),
            format!("#!/bin/sh\n{script}\n"),
        );
        fs::set_permissions(
            bin.join(program),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )
        .unwrap();
        self.set("PATH", format!("{}:/usr/bin:/bin", bin.display()));
    }

    /// Puts a script in front of one of the tools, which it finds in `$real`.
    pub fn wrap(&mut self, program: &str, script: &str) {
        let real = tools().join("bin").join(program);
        self.script(
            program,
            &format!("real={}\n{script}\nexec \"$real\" \"$@\"", real.display()),
        );
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes a stack's `resources.yaml`.
    pub fn stack(&self, id: &str, yaml: &str) -> &Self {
        self.write(&format!("environments/{id}/resources.yaml"), yaml)
    }

    /// Writes an environment's or a stack's `common_vars.yaml`.
    pub fn settings(&self, id: &str, yaml: &str) -> &Self {
        self.write(&format!("environments/{id}/common_vars.yaml"), yaml)
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(&path))
            .unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
    }

    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old:?}");
        self.write(path, text.replace(old, new))
    }

    pub fn exists(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .envs(&self.env)
            .stdin(Stdio::null());
        command
    }

    /// Runs the binary with arguments that spaces separate, and checks that it left no private file behind.
    #[track_caller]
    pub fn yiac(&self, args: &str) -> Outcome {
        let outcome = Outcome::of(self.command(binary()).args(args.split_whitespace()));
        self.assert_tidy();
        outcome
    }

    #[track_caller]
    pub fn assert_tidy(&self) {
        let left = fs::read_dir(self.top.path().join("tmp"))
            .unwrap()
            .flatten()
            .map(|entry| entry.file_name());
        let left: Vec<_> = left
            .filter(|name| name.to_string_lossy().starts_with("yiac-"))
            .collect();
        assert!(left.is_empty(), "left behind: {left:?}");
    }

    #[track_caller]
    pub fn git(&self, args: &str) -> String {
        let identity = [
            "-c",
            "user.name=author",
            "-c",
            "user.email=author@example.com",
            "-c",
            "init.defaultBranch=main",
        ];
        Outcome::of(
            self.command("git")
                .args(identity)
                .args(args.split_whitespace()),
        )
        .exits(0)
        .stdout
        .trim()
        .to_owned()
    }

    /// Commits everything, starting a repository if there is none, and gives the commit.
    pub fn commit(&self) -> String {
        if !self.exists(".git") {
            self.git("init --quiet");
        }
        self.git("add --all");
        self.git("commit --quiet --allow-empty --message change");
        self.git("rev-parse HEAD")
    }
}
