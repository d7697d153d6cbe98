//! Serves the quick start's sample page on loopback, and prints its address.

use std::{
    io::{self, BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

const PAGE: &str = r#"<!doctype html><title>Tea shop</title><h1>Your cart</h1><p>Green tea, 8.00</p>
<form onsubmit="note.textContent = coupon.value === 'SPRING' ? '10% off applied' : 'Unknown coupon'; return false">
<label>Coupon <input id=coupon></label> <button>Apply</button></form><p id=note role=status></p>"#;

fn main() -> io::Result<()> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    println!("http://{}/", listener.local_addr()?);
    for mut stream in listener.incoming().flatten() {
        thread::spawn(move || {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            write!(
                stream,
                "HTTP/1.1 200 OK\r\ncontent-type: text/html; charset=utf-8\r\nconnection: close\r\n\r\n{PAGE}"
            )
        });
    }
    Ok(())
}
