//! The provider front: a gRPC server that the engine takes for its providers, for the length of one command.
//!
//! It answers three kinds of call itself, and passes every other one to the real provider untouched:
//!
//! - a large provider's schema comes from a [`Recording`], cut down to the types in use;
//! - the refresh of an object in [`Rules::unrefreshed`] gives back the state that it was sent;
//! - a lookup of the caller gives the apply identity in place of the plan identity.
//!
//! Start reading at [`Front`], and then at `connection`, which routes each call.

mod caller;
mod connection;
mod grpc;
mod messages;
mod object;
mod peer;
mod process;
mod recording;
mod schema_json;
mod server;
#[cfg(test)]
mod tests;

pub use object::ObjectKey;
pub use peer::Surroundings;
pub use recording::Recording;
pub use server::{Front, Outcome, Package, Rules, Survey, VARIABLE, addresses};
