//! One real provider: starting it as the engine would, calling it, and ending it.

use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::BodyExt;
use hyper::client::conn::http2::{Builder, SendRequest};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::UnixStream;
use tokio::process::{Child, ChildStderr, Command};
use tokio::sync::Mutex;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::Surroundings;
use crate::grpc::{self, Body, Received, Request, Response, Status};
use crate::messages::PRINTS;

/// The same for every provider, and no secret.
const MAGIC_COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
/// How long the engine gives a provider to start, and to end.
const TO_START: Duration = Duration::from_secs(60);
const TO_END: Duration = Duration::from_secs(2);
/// How many lines of a crash are kept.
const CRASH_LINES: usize = 40;
/// A provider's error travels in a header, and may be long.
pub(crate) const HEADER_BYTES: u32 = 16 << 20;

pub(crate) struct Process {
    pub protocol: u32,
    sender: SendRequest<Body>,
    socket: PathBuf,
    /// Until it is ended.
    running: Mutex<Option<(Child, JoinHandle<String>)>>,
}

impl Process {
    pub async fn start(program: &Path, surroundings: &Surroundings) -> io::Result<Self> {
        timeout(TO_START, Self::launch(program, surroundings)).await?
    }

    async fn launch(program: &Path, surroundings: &Surroundings) -> io::Result<Self> {
        let mut child = Command::new(program)
            .env_clear()
            .envs(&surroundings.env)
            .env("TF_PLUGIN_MAGIC_COOKIE", MAGIC_COOKIE)
            .env("PLUGIN_PROTOCOL_VERSIONS", "5,6")
            .current_dir(&surroundings.folder)
            // The terminal's Ctrl-C is for us. The engine tells a provider when to stop.
            .process_group(0)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        let pipes = child.stdout.take().zip(child.stderr.take());
        let (stdout, stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (mut stdout, crash) = (BufReader::new(stdout), tokio::spawn(crash_report(stderr)));
        let mut greeting = String::new();
        stdout.read_line(&mut greeting).await?;
        tokio::spawn(async move { tokio::io::copy(&mut stdout, &mut tokio::io::sink()).await });
        let parts: Vec<_> = greeting.trim().split('|').collect();
        let ["1", protocol, "unix", socket, "grpc", ..] = parts[..] else {
            return Err(io::Error::other("it offered no socket"));
        };
        let socket = surroundings.folder.join(socket);
        // Whoever can connect can use the provider's credentials.
        std::fs::set_permissions(&socket, PermissionsExt::from_mode(0o600))?;
        let (sender, connection) = Builder::new(TokioExecutor::new())
            .max_header_list_size(HEADER_BYTES)
            .handshake(TokioIo::new(UnixStream::connect(&socket).await?))
            .await
            .map_err(io::Error::other)?;
        tokio::spawn(connection);
        let process = Self {
            protocol: protocol.parse().map_err(io::Error::other)?,
            sender,
            socket,
            running: Mutex::new(Some((child, crash))),
        };
        process.drain_prints();
        Ok(process)
    }

    /// What a provider prints goes to a stream, and it blocks once nobody reads that.
    fn drain_prints(&self) {
        let mut sender = self.sender.clone();
        tokio::spawn(async move {
            let request = grpc::request(PRINTS, &[]).ok()?;
            let mut prints = sender.send_request(request).await.ok()?.into_body();
            while let Some(Ok(_)) = prints.frame().await {}
            Some(())
        });
    }

    /// Both bodies stream.
    pub async fn forward(&self, request: Request) -> hyper::Result<Response> {
        let response = self.sender.clone().send_request(request).await?;
        Ok(response.map(BodyExt::boxed))
    }

    /// A call of our own. `None` if the provider lacks the method.
    pub async fn call(&self, method: &str, message: &[u8]) -> io::Result<Option<Bytes>> {
        let request = grpc::request(method, message).map_err(io::Error::other)?;
        let response = self.forward(request).await.map_err(io::Error::other)?;
        if grpc::ended_with(response.headers(), Status::Unimplemented) {
            return Ok(None);
        }
        let received = Received::from(response.into_body()).await;
        match received.map_err(io::Error::other)?.message() {
            Some(message) => Ok(Some(message)),
            None => Err(io::Error::other(format!("{method} failed"))),
        }
    }

    /// Lets it clean up, as the engine would. Gives what it printed if it crashed.
    pub async fn end(&self) -> Option<String> {
        let (mut child, crash) = self.running.lock().await.take()?;
        let gently = async {
            // It closes the connection instead of answering.
            let _ = self.call("/plugin.GRPCController/Shutdown", &[]).await;
            child.wait().await
        };
        let status = timeout(TO_END, gently).await.ok()?.ok()?;
        if status.success() {
            return None;
        }
        // A program that it started may still hold the pipe open.
        let printed = timeout(TO_END, crash).await.ok().and_then(Result::ok);
        let report = format!("It ended with {status}.\n{}", printed.unwrap_or_default());
        Some(report.trim_end().to_owned())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.socket);
    }
}

/// Reads a provider's log to its end, and keeps what Go prints as a program crashes.
async fn crash_report(stderr: ChildStderr) -> String {
    let (mut lines, mut kept) = (BufReader::new(stderr).split(b'\n'), Vec::new());
    while let Ok(Some(line)) = lines.next_segment().await {
        let begins = line.starts_with(b"panic: ") || line.starts_with(b"fatal error: ");
        if (begins || !kept.is_empty()) && kept.len() < CRASH_LINES {
            kept.push(String::from_utf8_lossy(&line).into_owned());
        }
    }
    kept.join("\n")
}
