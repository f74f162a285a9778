//! Where each tool is released, and what its files there are called.

use std::fmt;

use crate::Flavor;

/// An operating system and a processor, as Go names them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Platform {
    os: &'static str,
    arch: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Program {
    Engine(Flavor),
    Infracost,
    Opa,
    Terragrunt,
    Tflint,
    Trivy,
}

/// One version of a program.
pub struct Tool {
    program: Program,
    pub(crate) version: String,
}

/// A release's file for one platform.
pub(crate) struct Asset {
    pub name: String,
    /// The file beside it that holds its checksum.
    pub sums: String,
}

impl Platform {
    /// Those that `yiac` itself is released for.
    pub const ALL: [Self; 4] = [
        Self {
            os: "darwin",
            arch: "amd64",
        },
        Self {
            os: "darwin",
            arch: "arm64",
        },
        Self {
            os: "linux",
            arch: "amd64",
        },
        Self {
            os: "linux",
            arch: "arm64",
        },
    ];
    pub const CURRENT: Self = Self {
        os: if cfg!(target_os = "macos") {
            "darwin"
        } else {
            std::env::consts::OS
        },
        arch: if cfg!(target_arch = "aarch64") {
            "arm64"
        } else {
            "amd64"
        },
    };
}

/// This machine, as Go names it.
pub(crate) fn platform() -> String {
    Platform::CURRENT.to_string()
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.os, self.arch)
    }
}

impl Flavor {
    pub fn tool(self, version: &str) -> Tool {
        Tool {
            program: Program::Engine(self),
            version: version.into(),
        }
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.program(), self.version)
    }
}

impl Tool {
    /// The tool that `config/pins.yaml` calls `name`. `None` for one that has no release to download.
    pub fn named(name: &str, version: &str) -> Option<Self> {
        let program = match name {
            "opentofu" => Program::Engine(Flavor::OpenTofu),
            "terraform" => Program::Engine(Flavor::Terraform),
            "infracost" => Program::Infracost,
            "opa" => Program::Opa,
            "terragrunt" => Program::Terragrunt,
            "tflint" => Program::Tflint,
            "trivy" => Program::Trivy,
            _ => return None,
        };
        Some(Self {
            program,
            version: version.into(),
        })
    }

    /// The environment variable that may name a mirror of its releases.
    pub fn mirror_variable(&self) -> String {
        let name = if matches!(self.program, Program::Engine(_)) {
            "engine"
        } else {
            self.program()
        };
        format!("YIAC_{}_MIRROR", name.to_uppercase())
    }

    /// The name of its binary.
    pub(crate) fn program(&self) -> &'static str {
        match self.program {
            Program::Engine(Flavor::OpenTofu) => "tofu",
            Program::Engine(Flavor::Terraform) => "terraform",
            Program::Infracost => "infracost",
            Program::Opa => "opa",
            Program::Terragrunt => "terragrunt",
            Program::Tflint => "tflint",
            Program::Trivy => "trivy",
        }
    }

    /// The argument that makes it print its version.
    pub(crate) fn version_argument(&self) -> &'static str {
        if self.program == Program::Opa {
            "version"
        } else {
            "--version"
        }
    }

    /// The folder of this version's files. A `mirror` has the layout of the official releases.
    pub(crate) fn url(&self, mirror: Option<&str>) -> String {
        let github = |repository| {
            (
                format!("https://github.com/{repository}/releases/download"),
                "v",
            )
        };
        let (home, prefix) = match self.program {
            Program::Engine(Flavor::OpenTofu) => github("opentofu/opentofu"),
            Program::Engine(Flavor::Terraform) => {
                ("https://releases.hashicorp.com/terraform".into(), "")
            }
            Program::Infracost => github("infracost/infracost"),
            Program::Opa => github("open-policy-agent/opa"),
            Program::Terragrunt => github("gruntwork-io/terragrunt"),
            Program::Tflint => github("terraform-linters/tflint"),
            Program::Trivy => github("aquasecurity/trivy"),
        };
        format!(
            "{}/{prefix}{}",
            mirror.unwrap_or(&home).trim_end_matches('/'),
            self.version
        )
    }

    pub(crate) fn asset(&self, platform: Platform) -> Asset {
        let (program, version, Platform { os, arch }) = (self.program(), &self.version, platform);
        let with_own_sum = |name: String| (name.clone(), name + ".sha256");
        let (name, sums) = match self.program {
            Program::Engine(_) => (
                format!("{program}_{version}_{platform}.zip"),
                format!("{program}_{version}_SHA256SUMS"),
            ),
            Program::Infracost => with_own_sum(format!("infracost-{os}-{arch}.tar.gz")),
            // OPA has a static build for every platform but this one.
            Program::Opa if (os, arch) == ("darwin", "amd64") => {
                with_own_sum(format!("opa_{platform}"))
            }
            Program::Opa => with_own_sum(format!("opa_{platform}_static")),
            Program::Terragrunt => (format!("terragrunt_{platform}"), "SHA256SUMS".into()),
            Program::Tflint => (format!("tflint_{platform}.zip"), "checksums.txt".into()),
            Program::Trivy => {
                let os = if os == "darwin" { "macOS" } else { "Linux" };
                let arch = if arch == "arm64" { "ARM64" } else { "64bit" };
                (
                    format!("trivy_{version}_{os}-{arch}.tar.gz"),
                    format!("trivy_{version}_checksums.txt"),
                )
            }
        };
        Asset { name, sums }
    }

    /// What a record of checksums calls an asset.
    pub(crate) fn record_name(&self, asset: &Asset) -> String {
        format!("{}/{}/{}", self.program(), self.version, asset.name)
    }
}
