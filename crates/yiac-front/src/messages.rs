//! The plugin protocol's messages that the front reads. Their fields have the same numbers in versions 5 and 6.
//!
//! A part that is only passed on is left as bytes, so that it keeps fields which this release does not know.

use bytes::Bytes;
use prost::Message;

/// One entry of a map from a type's name to its schema.
#[derive(Clone, Message)]
pub(crate) struct Named {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(bytes = "bytes", tag = "2")]
    pub schema: Bytes,
}

#[derive(Clone, Message)]
pub(crate) struct ProviderSchema {
    #[prost(bytes = "bytes", optional, tag = "1")]
    pub provider: Option<Bytes>,
    #[prost(message, repeated, tag = "2")]
    pub resources: Vec<Named>,
    #[prost(message, repeated, tag = "3")]
    pub data_sources: Vec<Named>,
    #[prost(bytes = "bytes", repeated, tag = "4")]
    pub diagnostics: Vec<Bytes>,
    #[prost(bytes = "bytes", optional, tag = "5")]
    pub provider_meta: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = "6")]
    pub capabilities: Option<Bytes>,
    #[prost(message, repeated, tag = "7")]
    pub functions: Vec<Named>,
    #[prost(message, repeated, tag = "8")]
    pub ephemeral_resources: Vec<Named>,
    #[prost(message, repeated, tag = "9")]
    pub list_resources: Vec<Named>,
    #[prost(message, repeated, tag = "10")]
    pub state_stores: Vec<Named>,
    #[prost(message, repeated, tag = "11")]
    pub actions: Vec<Named>,
}

#[derive(Message)]
pub(crate) struct Capabilities {
    /// Whether the provider works without first being asked for its schema.
    #[prost(bool, tag = "2")]
    pub schema_is_optional: bool,
}

#[derive(Clone, Message)]
pub(crate) struct IdentitySchemas {
    #[prost(message, repeated, tag = "1")]
    pub resources: Vec<Named>,
    #[prost(bytes = "bytes", repeated, tag = "2")]
    pub diagnostics: Vec<Bytes>,
}

#[derive(Clone, Message)]
pub(crate) struct DynamicValue {
    #[prost(bytes = "bytes", tag = "1")]
    pub msgpack: Bytes,
    #[prost(bytes = "bytes", tag = "2")]
    pub json: Bytes,
}

#[derive(Message)]
pub(crate) struct ReadResourceRequest {
    #[prost(string, tag = "1")]
    pub kind: String,
    #[prost(message, optional, tag = "2")]
    pub state: Option<DynamicValue>,
    #[prost(bytes = "bytes", tag = "3")]
    pub private: Bytes,
    #[prost(bytes = "bytes", optional, tag = "6")]
    pub identity: Option<Bytes>,
}

#[derive(Message)]
pub(crate) struct ReadResourceResponse {
    #[prost(message, optional, tag = "1")]
    pub state: Option<DynamicValue>,
    #[prost(bytes = "bytes", tag = "3")]
    pub private: Bytes,
    #[prost(bytes = "bytes", optional, tag = "5")]
    pub identity: Option<Bytes>,
}

#[derive(Message)]
pub(crate) struct ReadDataRequest {
    #[prost(string, tag = "1")]
    pub kind: String,
    #[prost(message, optional, tag = "2")]
    pub config: Option<DynamicValue>,
}

#[derive(Message)]
pub(crate) struct ReadDataResponse {
    #[prost(message, optional, tag = "1")]
    pub state: Option<DynamicValue>,
    #[prost(bytes = "bytes", repeated, tag = "2")]
    pub diagnostics: Vec<Bytes>,
    #[prost(bytes = "bytes", optional, tag = "3")]
    pub deferred: Option<Bytes>,
}

#[derive(Message)]
pub(crate) struct Schema {
    #[prost(message, optional, tag = "2")]
    pub block: Option<Block>,
}

#[derive(Message)]
pub(crate) struct Block {
    /// Each is an `Attribute`, and perhaps a `NestedAttribute` too.
    #[prost(bytes = "bytes", repeated, tag = "2")]
    pub attributes: Vec<Bytes>,
    #[prost(message, repeated, tag = "3")]
    pub blocks: Vec<NestedBlock>,
    #[prost(bool, tag = "6")]
    pub deprecated: bool,
}

#[derive(Message)]
pub(crate) struct NestedBlock {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    pub block: Option<Block>,
    #[prost(uint32, tag = "3")]
    pub nesting: u32,
    #[prost(int64, tag = "4")]
    pub min_items: i64,
}

#[derive(Message)]
pub(crate) struct Attribute {
    #[prost(string, tag = "1")]
    pub name: String,
    /// As JSON. It is empty for a `NestedAttribute`.
    #[prost(bytes = "bytes", tag = "2")]
    pub kind: Bytes,
    #[prost(bool, tag = "4")]
    pub required: bool,
    #[prost(bool, tag = "5")]
    pub optional: bool,
    #[prost(bool, tag = "6")]
    pub computed: bool,
    #[prost(bool, tag = "7")]
    pub sensitive: bool,
    #[prost(bool, tag = "9")]
    pub deprecated: bool,
}

/// Only version 6 has these. In version 5, the field's number means something else.
#[derive(Message)]
pub(crate) struct NestedAttribute {
    #[prost(message, optional, tag = "10")]
    pub object: Option<NestedObject>,
}

#[derive(Message)]
pub(crate) struct NestedObject {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    pub attributes: Vec<Bytes>,
    #[prost(uint32, tag = "3")]
    pub nesting: u32,
}

pub(crate) const PRINTS: &str = "/plugin.GRPCStdio/StreamStdio";

/// The calls that the front tells apart.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Call {
    Schema,
    IdentitySchemas,
    Configure,
    ReadResource,
    ReadData,
    /// Plans, applies or imports a resource.
    Change,
    Stop,
    /// The stream of what the provider prints, which the engine opens at once.
    Prints,
    /// One of the plugin library's own services, which carry nothing of a plan.
    Housekeeping,
    Other,
}

impl Call {
    /// From a path such as `/tfplugin5.Provider/Configure`.
    pub fn of(path: &str) -> Self {
        match path.split_once(".Provider/").map(|(_, name)| name) {
            Some("GetSchema" | "GetProviderSchema") => Self::Schema,
            Some("GetResourceIdentitySchemas") => Self::IdentitySchemas,
            Some("Configure" | "ConfigureProvider") => Self::Configure,
            Some("ReadResource") => Self::ReadResource,
            Some("ReadDataSource") => Self::ReadData,
            Some("PlanResourceChange" | "ApplyResourceChange" | "ImportResourceState") => {
                Self::Change
            }
            Some("Stop" | "StopProvider") => Self::Stop,
            Some(_) => Self::Other,
            None if path == PRINTS => Self::Prints,
            None => Self::Housekeeping,
        }
    }

    /// Whether the provider may act in an account for it.
    pub fn needs_configuration(self) -> bool {
        matches!(self, Self::ReadResource | Self::ReadData | Self::Change)
    }
}

/// The path of a provider's method.
pub(crate) fn method(protocol: u32, name: &str) -> String {
    format!("/tfplugin{protocol}.Provider/{name}")
}

pub(crate) fn schema_method(protocol: u32) -> String {
    match protocol {
        5 => method(protocol, "GetSchema"),
        _ => method(protocol, "GetProviderSchema"),
    }
}
