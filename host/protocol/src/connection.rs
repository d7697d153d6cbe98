//! A client's connection to one host.

use std::{io, path::Path, time::Duration};

use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    time::timeout,
};

use crate::{Advice, Code, Error, Reply, Request, Result, limits, prose, rpc, transport};

/// The host answers at the deadline itself; this much longer means that it is hung.
const GRACE: Duration = Duration::from_millis(500);

pub struct Connection {
    stream: BufReader<transport::ClientStream>,
    calls: u64,
    broken: bool,
    pub on_progress: fn(&str),
}

impl Connection {
    pub async fn open(socket: &Path, embedded: bool, agent: &str, patience: Duration) -> Result<Self> {
        transport::check_length(socket)?;
        let connecting = timeout(patience, transport::connect(socket)).await;
        let stream =
            connecting.unwrap_or(Err(io::ErrorKind::TimedOut.into())).map_err(|cause| unreachable(socket, &cause))?;
        let mut connection = Self { stream: BufReader::new(stream), calls: 0, broken: false, on_progress: |_| {} };
        connection
            .call(&Request::Hello { protocol: rpc::PROTOCOL, agent: Some(agent.into()), embedded }, patience)
            .await?;
        Ok(connection)
    }

    /// A write that loses its connection is `uncertain`, never an error: an error promises that nothing was sent.
    pub async fn call(&mut self, request: &Request, patience: Duration) -> Result<Reply> {
        self.calls += 1;
        let line = rpc::encode_call(self.calls, request, patience)?;
        self.broken = true;
        let patience = patience.min(limits::LONGEST_TIMEOUT) + GRACE;
        let fault = match timeout(patience, self.exchange(&line)).await {
            Ok(Ok(outcome)) => {
                self.broken = false;
                return outcome;
            }
            Ok(Err(_)) => Error::new(Code::NotConnected, "the connection to the browser was lost", Advice::Doctor),
            Err(_) => Error::new(Code::Timeout, "the host did not answer in time", Advice::Doctor),
        };
        if request.writes() { Ok(Reply::cut_short(request.tab(), fault)) } else { Err(fault) }
    }

    async fn exchange(&mut self, line: &[u8]) -> io::Result<Result<Reply>> {
        // A host that turns a client away says why before it hangs up, so its answer is read even if writing failed.
        let written = self.stream.get_mut().write_all(line).await;
        loop {
            let mut answer = Vec::new();
            self.stream.read_until(b'\n', &mut answer).await?;
            match rpc::decode_response(&answer).map_err(|cause| rpc::decode_progress(&answer).ok_or(cause)) {
                Ok(outcome) => return Ok(outcome),
                Err(Ok(progress)) => (self.on_progress)(&progress),
                Err(Err(cause)) => return Err(written.err().unwrap_or(cause.into())),
            }
        }
    }

    /// Whether the host is still there, and owes no answer to a call that was abandoned.
    pub async fn is_usable(&mut self) -> bool {
        !self.broken && timeout(Duration::ZERO, self.stream.fill_buf()).await.is_err()
    }
}

fn unreachable(socket: &Path, cause: &io::Error) -> Error {
    let next = match cause.kind() {
        io::ErrorKind::PermissionDenied => "run as the browser's user, and let any sandbox reach this socket".into(),
        _ => prose!["start the browser, then: ", Advice::Doctor],
    };
    Error::new(Code::NotConnected, format!("cannot connect to {}: {cause}", socket.display()), next)
}
