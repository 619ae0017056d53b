//! `measure REPORT COMMAND...` runs a command, and writes its wall time and peak memory to REPORT.
//! Node cannot read a child's peak memory, and a child that it forks starts with Node's own.
const std = @import("std");

pub fn main() !u8 {
    const allocator = std.heap.page_allocator;
    const args = try std.process.argsAlloc(allocator);
    var child: std.process.Child = .init(args[2..], allocator);
    child.request_resource_usage_statistics = true;

    var timer: std.time.Timer = try .start();
    const end = try child.spawnAndWait();
    const report = try std.fmt.allocPrint(allocator, "{{\"nanoseconds\":{d},\"peakBytes\":{d}}}", .{
        timer.read(),
        child.resource_usage_statistics.getMaxRss() orelse return error.PeakMemoryUnknown,
    });
    try std.fs.cwd().writeFile(.{ .sub_path = args[1], .data = report });
    return if (end == .Exited) end.Exited else 1;
}
