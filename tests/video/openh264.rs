//! Cisco's decoder, from the system's library, as a second opinion that shares no code with FFmpeg.

use std::ffi::{c_int, c_long, c_void};
use std::{mem, ptr, slice};

type Handle = *mut *const Methods;

/// The start of `ISVCDecoderVtbl` in `wels/codec_api.h`.
#[repr(C)]
struct Methods {
    initialize: unsafe extern "C" fn(Handle, *const Parameters) -> c_long,
    _unused: [usize; 2],
    decode: unsafe extern "C" fn(Handle, *const u8, c_int, *mut *mut u8, *mut Picture) -> c_int,
}

/// `SDecodingParam`. All zeros turn error concealment off.
#[repr(C)]
struct Parameters {
    _file: *const c_void,
    _settings: [c_int; 6],
}

/// `SBufferInfo`.
#[repr(C)]
struct Picture {
    ready: c_int,
    _timestamps: [u64; 2],
    width: c_int,
    height: c_int,
    _format: c_int,
    strides: [c_int; 2],
    _planes: [*mut u8; 3],
}

#[link(name = "openh264")]
unsafe extern "C" {
    fn WelsCreateDecoder(decoder: *mut Handle) -> c_long;
    fn WelsDestroyDecoder(decoder: Handle);
}

/// Decodes a stream, given frame by frame, and hands each picture over as packed planes.
pub fn decode<'a>(frames: impl Iterator<Item = &'a [u8]>, mut each: impl FnMut(Vec<u8>)) {
    // SAFETY: the declarations above follow the library's header, and each plane is read within
    // the size that the library reports, before the next call.
    unsafe {
        let mut decoder = ptr::null_mut();
        assert_eq!(WelsCreateDecoder(&mut decoder), 0);
        let methods = &**decoder;
        assert_eq!((methods.initialize)(decoder, &mem::zeroed()), 0);
        for (index, frame) in frames.enumerate() {
            let (mut planes, mut picture) = ([ptr::null_mut(); 3], mem::zeroed::<Picture>());
            let (bytes, length) = (frame.as_ptr(), frame.len() as c_int);
            let state = (methods.decode)(decoder, bytes, length, planes.as_mut_ptr(), &mut picture);
            assert_eq!(state, 0, "OpenH264 failed on frame {index}");
            if picture.ready == 1 {
                let mut packed = Vec::new();
                for (plane, shift) in planes.into_iter().zip([0, 1, 1]) {
                    for y in 0..picture.height >> shift {
                        let row = plane.add((y * picture.strides[shift]) as usize);
                        packed
                            .extend(slice::from_raw_parts(row, (picture.width >> shift) as usize));
                    }
                }
                each(packed);
            }
        }
        WelsDestroyDecoder(decoder);
    }
}
