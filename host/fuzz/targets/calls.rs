#![no_main]

use bridge_protocol::rpc;

libfuzzer_sys::fuzz_target!(|line: &[u8]| {
    if let (_, Ok(call)) = rpc::decode_call(line) {
        let again = rpc::encode_call(1, &call.request, call.timeout).unwrap();
        assert_eq!(rpc::decode_call(&again).1.unwrap().request.name(), call.request.name());
    }
});
