//! Builds jtr. Run it through `./dev build`, which first fetches the pinned libraries and grammars.
const std = @import("std");
const libraries = @import(".dev/libraries.zig");
const Build = std.Build;

const version = "0.1.0";
const main_file = "src/cli/main.c";
const include_roots = [_][]const u8{ "src", "adapters" };
const c_flags = [_][]const u8{
    "-std=c17",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-UNDEBUG",
    "-D_GNU_SOURCE=",
    "-D_DARWIN_C_SOURCE=",
    "-DPCRE2_CODE_UNIT_WIDTH=8",
    "-DPCRE2_STATIC=",
    "-DYAML_DECLARE_STATIC=",
    "-DUTF8PROC_STATIC=",
    "-DJTR_VERSION=\"" ++ version ++ "\"",
};

const Paths = std.ArrayList([]const u8);

/// The project's files by role, each list sorted.
const Sources = struct {
    core: Paths = .empty,
    tests: Paths = .empty,
    testing: Paths = .empty,
    embedded: Paths = .empty,
    has_main: bool = false,
};

pub fn build(b: *Build) !void {
    const target = b.standardTargetOptions(.{ .default_target = .{ .cpu_model = .baseline } });
    const optimize = b.option(std.builtin.OptimizeMode, "optimize", "Default: ReleaseFast");
    const folder = b.option([]const u8, "sources", "The folder of unpacked libraries");
    const options: libraries.Options = .{
        .b = b,
        .target = target,
        .sources = folder orelse b.pathFromRoot(".tools/sources"),
    };
    const dependencies = libraries.dependencies(options);
    const sources = try findSources(b, target.result.os.tag);
    const embedded = b.addWriteFiles().add("embedded.c", b.fmt("{s}const uint64_t build_digest = {d}U;\n", .{
        try embeddedTable(b, sources.embedded),
        try buildDigest(b, target, optimize orelse .ReleaseFast),
    }));

    const module = b.createModule(.{
        .target = target,
        .optimize = optimize orelse .ReleaseFast,
        .strip = b.option(bool, "strip", "Leave out symbols") orelse false,
        .link_libc = true,
    });
    for (include_roots) |root| module.addIncludePath(b.path(root));
    module.linkLibrary(dependencies);
    if (target.result.os.tag == .windows) {
        module.addCMacro("WIN32_LEAN_AND_MEAN", "1"); // the rest takes names such as `Unknown`
        module.linkSystemLibrary("version", .{});
    }
    module.addCSourceFiles(.{ .files = sources.core.items, .flags = &c_flags });
    module.addCSourceFile(.{ .file = embedded, .flags = &c_flags });
    if (sources.has_main) {
        module.addCSourceFile(.{ .file = b.path(main_file), .flags = &c_flags });
        const jtr = b.addExecutable(.{ .name = "jtr", .root_module = module });
        jtr.link_function_sections = true;
        b.installArtifact(jtr);
    } else b.installArtifact(b.addLibrary(.{ .name = "jtr", .root_module = module }));

    try addSupportStep(b, sources, embedded, &.{ dependencies, libraries.cmocka(options) });
    addMeasureStep(b);
}

fn addMeasureStep(b: *Build) void {
    const measure = b.addExecutable(.{ .name = "measure", .root_module = b.createModule(.{
        .root_source_file = b.path("e2e/bench/measure.zig"),
        .target = b.graph.host,
    }) });
    b.step("measure", "Build the benchmarks' timer").dependOn(&b.addInstallArtifact(measure, .{
        .dest_dir = .{ .override = .{ .custom = "bench" } },
    }).step);
}

/// Exports what another compiler needs to build or lint the same code.
fn addSupportStep(
    b: *Build,
    sources: Sources,
    embedded: Build.LazyPath,
    archives: []const *Build.Step.Compile,
) !void {
    const step = b.step("support", "Export libraries, headers and flags to zig-out/support");
    for (archives) |archive| step.dependOn(&b.addInstallArtifact(archive, .{
        .dest_dir = .{ .override = .{ .custom = "support" } },
        .h_dir = .{ .override = .{ .custom = "support/include" } },
    }).step);

    var flags: std.Io.Writer.Allocating = .init(b.allocator);
    for (c_flags) |flag| try flags.writer.print("'{s}'\n", .{flag});
    for (include_roots) |root| try flags.writer.print("-I{s}\n", .{root});
    try flags.writer.writeAll("-isystem zig-out/support/include\n");
    const lists = b.fmt("main := {s}\ncore := {s}\ntesting := {s}\ntests := {s}\n", .{
        main_file,
        try std.mem.join(b.allocator, " ", sources.core.items),
        try std.mem.join(b.allocator, " ", sources.testing.items),
        try std.mem.join(b.allocator, " ", sources.tests.items),
    });
    const flags_file = b.addWriteFiles().add("flags.txt", flags.written());
    const lists_file = b.addWriteFiles().add("sources.mk", lists);
    step.dependOn(&b.addInstallFile(flags_file, "support/flags.txt").step);
    step.dependOn(&b.addInstallFile(lists_file, "support/sources.mk").step);
    step.dependOn(&b.addInstallFile(embedded, "support/embedded.c").step);
}

fn findSources(b: *Build, os: std.Target.Os.Tag) !Sources {
    const other_platform = if (os == .windows) "src/os/posix/" else "src/os/windows/";
    var sources: Sources = .{};
    for (try listFiles(b, &.{ "adapters/frameworks", "e2e/fuzz", "reporters", "src" })) |path| {
        if (isEmbedded(path)) try sources.embedded.append(b.allocator, path);
        if (!endsWith(path, ".c") or std.mem.startsWith(u8, path, other_platform)) continue;
        if (std.mem.eql(u8, path, main_file)) {
            sources.has_main = true;
        } else if (endsWith(path, "_test.c")) {
            try sources.tests.append(b.allocator, path);
        } else if (endsWith(path, "_testing.c")) {
            try sources.testing.append(b.allocator, path);
        } else try sources.core.append(b.allocator, path);
    }
    return sources;
}

fn isEmbedded(path: []const u8) bool {
    if (std.mem.startsWith(u8, path, "adapters/")) return endsWith(path, ".shim.js");
    if (!std.mem.startsWith(u8, path, "reporters/")) return false;
    if (endsWith(path, ".d.ts") or std.mem.indexOf(u8, path, ".test.") != null) return false;
    for ([_][]const u8{ ".js", ".cjs", ".mjs", ".ts" }) |extension| {
        if (endsWith(path, extension)) return true;
    }
    return false;
}

fn listFiles(b: *Build, roots: []const []const u8) ![]const []const u8 {
    var paths: Paths = .empty;
    for (roots) |root| {
        var dir = b.build_root.handle.openDir(root, .{ .iterate = true }) catch continue;
        defer dir.close();
        var walker = try dir.walk(b.allocator);
        defer walker.deinit();
        while (try walker.next()) |entry| {
            if (entry.kind != .file) continue;
            const path = b.fmt("{s}/{s}", .{ root, entry.path });
            std.mem.replaceScalar(u8, path, std.fs.path.sep, '/');
            try paths.append(b.allocator, path);
        }
    }
    std.mem.sort([]const u8, paths.items, {}, isBefore);
    return paths.items;
}

/// The C definition of the table that src/base/embedded.h declares.
fn embeddedTable(b: *Build, paths: Paths) ![]const u8 {
    var table: std.Io.Writer.Allocating = .init(b.allocator);
    const out = &table.writer;
    try out.writeAll("#include \"base/embedded.h\"\n\nconst EmbeddedFile embedded_files[] = {\n");
    for (paths.items) |path| {
        const text = try b.build_root.handle.readFileAlloc(b.allocator, path, 1 << 24);
        try out.print("{{\"{s}\", \"", .{path});
        for (text) |byte| try out.print("\\{o:0>3}", .{byte});
        try out.print("\", {d}}},\n", .{text.len});
    }
    try out.print("{{0}}}};\nconst size_t embedded_file_count = {d};\n", .{paths.items.len});
    return table.written();
}

/// Tells this build's cache files from those of any other.
fn buildDigest(b: *Build, target: Build.ResolvedTarget, mode: std.builtin.OptimizeMode) !u64 {
    var hash: std.hash.Wyhash = .init(@intFromEnum(mode));
    hash.update(try target.result.zigTriple(b.allocator));
    const folders = try listFiles(b, &.{ "adapters/frameworks", "grammars", "reporters", "src" });
    const others: []const []const u8 = &.{ "build.zig", ".dev/libraries.txt", ".dev/libraries.zig" };
    for ([_][]const []const u8{ folders, others }) |paths| for (paths) |path| {
        if (endsWith(path, "_test.c") or endsWith(path, "_testing.c")) continue;
        hash.update(path);
        hash.update(try b.build_root.handle.readFileAlloc(b.allocator, path, 1 << 26));
    };
    return hash.final();
}

fn endsWith(path: []const u8, suffix: []const u8) bool {
    return std.mem.endsWith(u8, path, suffix);
}

fn isBefore(_: void, left: []const u8, right: []const u8) bool {
    return std.mem.lessThan(u8, left, right);
}
