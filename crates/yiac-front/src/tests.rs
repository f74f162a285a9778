//! What no engine does within the time of a test: leaving a provider alone for half an hour, and calling it afresh.

use std::collections::HashSet;
use std::sync::Arc;

use hyper::client::conn::http2::handshake;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::net::UnixStream;

use crate::grpc::{self, Status};
use crate::messages::{PRINTS, method};
use crate::{Front, Outcome, Package, Recording, Rules};

/// A recording that has only its protocol, which is 5.
const EMPTY_RECORDING: [u8; 2] = [0x18, 5];

/// Makes one call on a new connection, and gives the headers of its answer.
async fn first_call(path: &str) -> (http::HeaderMap, Outcome) {
    let package = Arc::new(Package {
        address: "example.com/acme/cloud".into(),
        version: "1.0.0".into(),
        program: "absent".into(),
        recording: Recording::read(EMPTY_RECORDING.into()).unwrap(),
    });
    let rules = Rules {
        survey: Arc::new(|_| Ok(HashSet::new())),
        starts_providers: false,
        unrefreshed: Default::default(),
        callers: Vec::new(),
    };
    let sockets = tempfile::tempdir().unwrap();
    let front = Front::start(&[package], rules, sockets.path()).unwrap();
    let stream = UnixStream::connect(sockets.path().join("0")).await.unwrap();
    let connected = handshake(TokioExecutor::new(), TokioIo::new(stream)).await;
    let (mut sender, connection) = connected.unwrap();
    tokio::spawn(connection);
    let response = sender.send_request(grpc::request(path, &[]).unwrap());
    let headers = response.await.unwrap().headers().clone();
    (headers, front.stop().await)
}

#[tokio::test]
async fn the_stream_of_prints_stays_open_so_that_the_connection_is_never_idle() {
    let (headers, outcome) = first_call(PRINTS).await;
    assert!(!grpc::has_ended(&headers), "{headers:?}");
    assert_eq!(outcome.fault, None);
}

#[tokio::test]
async fn a_provider_that_is_not_configured_never_acts() {
    for name in ["ApplyResourceChange", "ReadResource", "ReadDataSource"] {
        let (headers, outcome) = first_call(&method(5, name)).await;
        assert!(grpc::ended_with(&headers, Status::Unavailable));
        let fault = "the engine lost its connection to example.com/acme/cloud";
        assert_eq!(outcome.fault.as_deref(), Some(fault));
    }
}
