//! Both ends of a gRPC call whose request is empty.

use std::error::Error;

use http::{HeaderMap, Request, Response};
use tokio::net::{UnixListener, UnixStream};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// A byte that says "not compressed", and then the length.
const PREFIX_BYTES: usize = 5;
const MAX_BYTES: u32 = 1 << 30;
const OK: u16 = 0;
const UNIMPLEMENTED: u16 = 12;

fn framed(message: &[u8]) -> Vec<u8> {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

/// The answer is empty if the server lacks the method.
pub(super) async fn call(socket: &str, method: &str) -> Result<Vec<u8>> {
    let mut builder = h2::client::Builder::new();
    builder
        .initial_window_size(MAX_BYTES)
        .initial_connection_window_size(MAX_BYTES);
    let (mut client, connection) = builder
        .handshake::<_, &[u8]>(UnixStream::connect(socket).await?)
        .await?;
    tokio::spawn(connection);
    let request = Request::post(format!("http://localhost{method}"))
        .header("content-type", "application/grpc");
    let (response, mut sending) = client.send_request(request.body(())?, false)?;
    sending.send_data(&[0; PREFIX_BYTES], true)?;
    let ((head, mut body), mut answer) = (response.await?.into_parts(), Vec::new());
    while let Some(chunk) = body.data().await {
        answer.extend_from_slice(&chunk?);
    }
    let trailers = body.trailers().await?.unwrap_or(head.headers);
    match trailers
        .get("grpc-status")
        .ok_or("the answer has no status")?
        .to_str()?
        .parse()?
    {
        OK | UNIMPLEMENTED => Ok(answer.split_off(PREFIX_BYTES.min(answer.len()))),
        status => Err(format!("{method} gave status {status}").into()),
    }
}

/// Gives each method its answer, and has no other method.
pub(super) async fn serve(listener: UnixListener, answers: Vec<(String, Vec<u8>)>) {
    while let Ok((stream, _)) = listener.accept().await {
        tokio::spawn(answer(stream, answers.clone()));
    }
}

async fn answer(stream: UnixStream, answers: Vec<(String, Vec<u8>)>) -> Result<()> {
    let (mut connection, mut open) = (h2::server::handshake(stream).await?, Vec::new());
    while let Some((request, mut respond)) = connection.accept().await.transpose()? {
        let found = answers
            .iter()
            .find(|(method, _)| method == request.uri().path());
        let head = Response::builder()
            .header("content-type", "application/grpc")
            .body(())?;
        let mut body = respond.send_response(head, false)?;
        if let Some((_, answer)) = found {
            body.send_data(framed(answer).into(), false)?;
        }
        let status = if found.is_some() { OK } else { UNIMPLEMENTED };
        body.send_trailers(HeaderMap::from_iter([(
            "grpc-status".parse()?,
            status.into(),
        )]))?;
        // Dropping a request that is still arriving would reset its stream.
        open.push(request);
    }
    Ok(())
}
