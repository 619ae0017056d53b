//! bcryptprimitives.dll, which wine 8 lacks and every native module written in Rust asks for.
extern "advapi32" fn SystemFunction036(bytes: [*]u8, count: u32) callconv(.winapi) u8;

export fn ProcessPrng(bytes: [*]u8, count: usize) callconv(.winapi) c_int {
    return SystemFunction036(bytes, @intCast(count));
}
