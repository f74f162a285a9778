//! gRPC's framing over HTTP/2: one message in a body, and a status in the trailers.

use bytes::{BufMut, Bytes};
use http::{HeaderMap, HeaderValue};
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Collected, Empty, Full};
use prost::Message;

pub(crate) type Body = BoxBody<Bytes, hyper::Error>;
pub(crate) type Request = http::Request<Body>;
pub(crate) type Response = http::Response<Body>;

/// A byte that says "not compressed", and then the message's length.
const PREFIX_BYTES: usize = 5;
const STATUS: &str = "grpc-status";

#[derive(Clone, Copy)]
pub(crate) enum Status {
    Ok = 0,
    Unimplemented = 12,
    /// What the engine gets from a provider that has died.
    Unavailable = 14,
}

/// A whole body, and the status that came with it.
pub(crate) struct Received {
    bytes: Bytes,
    trailers: Option<HeaderMap>,
}

impl Received {
    pub async fn from(body: Body) -> hyper::Result<Self> {
        let whole: Collected<Bytes> = body.collect().await?;
        Ok(Self {
            trailers: whole.trailers().cloned(),
            bytes: whole.to_bytes(),
        })
    }

    /// Its one message, unless it has none or that is compressed.
    pub fn message(&self) -> Option<Bytes> {
        (self.bytes.len() >= PREFIX_BYTES && self.bytes[0] == 0)
            .then(|| self.bytes.slice(PREFIX_BYTES..))
    }

    pub fn decode<M: Message + Default>(&self) -> Option<M> {
        M::decode(self.message()?).ok()
    }

    /// The body again, as it came.
    pub fn into_body(self) -> Body {
        body(self.bytes, self.trailers)
    }
}

/// Whether a response that ended with its headers has this status. A failed call ends so.
pub(crate) fn ended_with(headers: &HeaderMap, status: Status) -> bool {
    headers.get(STATUS) == Some(&HeaderValue::from(status as u16))
}

pub(crate) fn has_ended(headers: &HeaderMap) -> bool {
    headers.contains_key(STATUS)
}

fn body(bytes: Bytes, trailers: Option<HeaderMap>) -> Body {
    Full::new(bytes)
        .map_err(|never| match never {})
        .with_trailers(std::future::ready(trailers.map(Ok)))
        .boxed()
}

fn framed(message: &[u8]) -> Bytes {
    let mut bytes = vec![0];
    bytes.put_u32(message.len() as u32);
    bytes.extend(message);
    bytes.into()
}

fn status_header(status: Status) -> HeaderMap {
    HeaderMap::from_iter([(
        http::HeaderName::from_static(STATUS),
        (status as u16).into(),
    )])
}

fn content_type() -> (http::HeaderName, HeaderValue) {
    (
        http::header::CONTENT_TYPE,
        HeaderValue::from_static("application/grpc"),
    )
}

/// `method` is a path such as `/plugin.GRPCController/Shutdown`.
pub(crate) fn request(method: &str, message: &[u8]) -> http::Result<Request> {
    let (name, value) = content_type();
    http::Request::post(format!("http://localhost{method}"))
        .header(name, value)
        .header(http::header::TE, "trailers")
        .body(body(framed(message), None))
}

pub(crate) fn answer(message: &[u8]) -> Response {
    let mut response = Response::new(body(framed(message), Some(status_header(Status::Ok))));
    response.headers_mut().extend([content_type()]);
    response
}

/// A stream that carries nothing, and stays open until the caller ends it.
pub(crate) fn silent_stream() -> Response {
    let nothing = Empty::new().map_err(|never| match never {});
    let mut response = Response::new(nothing.with_trailers(std::future::pending()).boxed());
    response.headers_mut().extend([content_type()]);
    response
}

pub(crate) fn refusal(status: Status) -> Response {
    let mut response = Response::new(Empty::new().map_err(|never| match never {}).boxed());
    *response.headers_mut() = status_header(status);
    response.headers_mut().extend([content_type()]);
    response
}
