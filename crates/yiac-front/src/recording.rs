//! A provider's own answers about its schema, kept so that it need not build them again.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io;
use std::path::Path;

use bytes::Bytes;
use prost::Message;

use crate::Surroundings;
use crate::messages::{
    Capabilities, IdentitySchemas, Named, ProviderSchema, method, schema_method,
};
use crate::process::Process;

/// A smaller schema takes the provider no time, so it is always asked itself.
const WORTH_REPLAYING_BYTES: usize = 256 << 10;

/// Words in the names of variables that give a provider another schema, such as `ARM_FIVEPOINTZERO_BETA`.
const SWITCHES: [&str; 4] = ["ALPHA", "BETA", "EXPERIMENT", "PREVIEW"];

/// A recording as it is stored.
#[derive(Message)]
struct Stored {
    #[prost(bytes = "bytes", tag = "1")]
    schema: Bytes,
    /// `None` if the provider lacks that method.
    #[prost(bytes = "bytes", optional, tag = "2")]
    identities: Option<Bytes>,
    /// It is written last, so a file that was cut short has none.
    #[prost(uint32, tag = "3")]
    protocol: u32,
}

pub struct Recording {
    pub(crate) protocol: u32,
    pub(crate) schema: ProviderSchema,
    identities: Option<IdentitySchemas>,
    is_replayed: bool,
}

fn is_switch(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    !name.starts_with("TF_VAR_") && SWITCHES.iter().any(|word| name.contains(word))
}

impl Recording {
    /// Asks the provider, and gives the bytes for `read`.
    pub async fn make(program: &Path, mut surroundings: Surroundings) -> io::Result<Vec<u8>> {
        surroundings.env.retain(|name, _| !is_switch(name));
        let process = Process::start(program, &surroundings).await?;
        let protocol = process.protocol;
        let methods = (
            schema_method(protocol),
            method(protocol, "GetResourceIdentitySchemas"),
        );
        let (schema, identities) =
            tokio::try_join!(process.call(&methods.0, &[]), process.call(&methods.1, &[]))?;
        let stored = Stored {
            schema: schema.ok_or(io::ErrorKind::Unsupported)?,
            identities,
            protocol,
        };
        Ok(stored.encode_to_vec())
    }

    /// `None` if the bytes are damaged.
    pub fn read(bytes: Vec<u8>) -> Option<Self> {
        let stored = Stored::decode(Bytes::from(bytes)).ok()?;
        let schema = ProviderSchema::decode(stored.schema.clone()).ok()?;
        let identities = stored.identities.map(IdentitySchemas::decode);
        // A later protocol may add a part that a cut would lose.
        let is_understood = schema.encoded_len() == stored.schema.len();
        let is_large = stored.schema.len() >= WORTH_REPLAYING_BYTES;
        [5, 6].contains(&stored.protocol).then_some(Self {
            protocol: stored.protocol,
            is_replayed: is_understood && is_large && schema.diagnostics.is_empty(),
            identities: identities.transpose().ok()?,
            schema,
        })
    }

    /// Whether it stands for what the provider would say in these surroundings.
    pub(crate) fn is_replayed_in(&self, surroundings: &Surroundings) -> bool {
        self.is_replayed && !surroundings.env.keys().any(|name| is_switch(name))
    }

    /// Whether the provider must be asked for its schema before anything else.
    pub(crate) fn must_ask_first(&self) -> bool {
        let bytes = self.schema.capabilities.clone().unwrap_or_default();
        !Capabilities::decode(bytes).is_ok_and(|it| it.schema_is_optional)
    }

    /// The schema, less the types that are not among `words`. The engine fails on a type that it has no schema for, so
    /// a wrong cut cannot give a wrong plan.
    pub(crate) fn schema_of(&self, words: &HashSet<String>) -> Vec<u8> {
        let mut cut = self.schema.clone();
        for types in [
            &mut cut.resources,
            &mut cut.data_sources,
            &mut cut.ephemeral_resources,
            &mut cut.list_resources,
            &mut cut.actions,
        ] {
            keep(types, words);
        }
        cut.encode_to_vec()
    }

    /// `None` if the provider lacks the method.
    pub(crate) fn identities_of(&self, words: &HashSet<String>) -> Option<Vec<u8>> {
        let mut cut = self.identities.clone()?;
        keep(&mut cut.resources, words);
        Some(cut.encode_to_vec())
    }
}

fn keep(types: &mut Vec<Named>, words: &HashSet<String>) {
    types.retain(|it| words.contains(&it.name));
}
