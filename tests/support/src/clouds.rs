//! Starts each cloud's local servers, and points a sandbox at them. None of these gives it credentials.

use std::fs;

use crate::{Sandbox, Service};

impl Sandbox {
    /// Entra and Resource Manager.
    pub fn azure(&mut self) -> Service {
        let azure = Service::start("azure.py");
        for name in ["ARM_METADATA_HOSTNAME", "ARM_METADATA_HOST"] {
            self.set(name, azure.preamble[0].trim_start_matches("https://"));
        }
        self.set("ARM_RESOURCE_PROVIDER_REGISTRATIONS", "none");
        self.set("ARM_PROVIDER_ENHANCED_VALIDATION", "false");
        self.set("ARM_USE_MSI", "false");
        self.set("ARM_USE_CLI", "false");
        self.trust(&azure.preamble[1]);
        azure
    }

    /// The storage account `acmestate`, with its container `tfstate`.
    pub fn blob(&mut self) -> Service {
        let blob = Service::start("blob.py");
        self.set("HTTPS_PROXY", &blob.url);
        self.trust(&blob.preamble[0]);
        blob
    }

    /// Google's sign-in.
    pub fn google(&mut self) -> Service {
        let google = Service::start("google.py");
        self.set(
            "GCE_METADATA_HOST",
            google.url.trim_start_matches("http://"),
        );
        for service in ["STS", "IAMCREDENTIALS"] {
            self.set(
                &format!("CLOUDSDK_API_ENDPOINT_OVERRIDES_{service}"),
                &google.url,
            );
        }
        google
    }

    /// The bucket `acme-state`.
    pub fn gcs(&mut self) -> Service {
        let gcs = Service::start("gcs.py");
        self.set(
            "GOOGLE_STORAGE_CUSTOM_ENDPOINT",
            format!("{}/storage/v1/", gcs.url),
        );
        gcs
    }

    /// A git host and module registry on HTTPS, for the bare repositories in `../remotes`. Gives its host and port too.
    pub fn private_host(&mut self) -> (Service, String) {
        let git = Service::git(&self.beside("remotes"));
        self.trust(&git.preamble[1]);
        self.set("GIT_SSL_CAINFO", self.beside("certificates.pem"));
        let host = git.preamble[0].trim_start_matches("https://").to_owned();
        (git, host)
    }

    fn trust(&mut self, certificate: &str) {
        let bundle = self.beside("certificates.pem");
        fs::write(
            &bundle,
            fs::read_to_string(&bundle).unwrap_or_default() + &self.read(certificate),
        )
        .unwrap();
        self.set("SSL_CERT_FILE", bundle);
    }
}
