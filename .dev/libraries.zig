//! Compiles the pinned C libraries, which `./dev` has unpacked into one folder each.
const std = @import("std");
const Build = std.Build;

pub const Options = struct {
    b: *Build,
    target: Build.ResolvedTarget,
    sources: []const u8,

    fn path(options: Options, relative: []const u8) Build.LazyPath {
        return .{ .cwd_relative = options.b.pathJoin(&.{ options.sources, relative }) };
    }

    fn library(options: Options, name: []const u8) *Build.Step.Compile {
        return options.b.addLibrary(.{ .name = name, .root_module = options.b.createModule(.{
            .target = options.target,
            .optimize = .ReleaseFast,
            .link_libc = true,
            .pic = true,
        }) });
    }

    /// `names` and `flags` are separated by spaces; `includes` are relative to `folder`.
    fn compile(
        options: Options,
        into: *Build.Step.Compile,
        folder: []const u8,
        names: []const u8,
        includes: []const []const u8,
        flags: []const u8,
    ) void {
        const b = options.b;
        var arguments: std.ArrayList([]const u8) = .empty;
        for (includes) |include| {
            const flag = b.fmt("-I{s}/{s}/{s}", .{ options.sources, folder, include });
            arguments.append(b.allocator, flag) catch @panic("OOM");
        }
        var words = std.mem.tokenizeScalar(u8, flags, ' ');
        while (words.next()) |flag| arguments.append(b.allocator, flag) catch @panic("OOM");
        words = std.mem.tokenizeScalar(u8, names, ' ');
        while (words.next()) |name| into.root_module.addCSourceFile(.{
            .file = options.path(b.fmt("{s}/{s}.c", .{ folder, name })),
            .flags = arguments.items,
        });
    }
};

/// Everything that jtr links, as one static library with its public headers.
pub fn dependencies(options: Options) *Build.Step.Compile {
    const library = options.library("dependencies");
    addTreeSitter(options, library);
    addLibuv(options, library);
    addPcre2(options, library);
    addLibyaml(options, library);
    library.installHeader(options.path("jsmn/jsmn.h"), "jsmn.h");
    options.compile(library, "xxhash", "xxhash", &.{}, "");
    library.installHeader(options.path("xxhash/xxhash.h"), "xxhash.h");
    options.compile(library, "utf8proc", "utf8proc", &.{}, "-DUTF8PROC_STATIC");
    library.installHeader(options.path("utf8proc/utf8proc.h"), "utf8proc.h");
    return library;
}

pub fn cmocka(options: Options) *Build.Step.Compile {
    const library = options.library("cmocka");
    options.compile(library, "cmocka", "src/cmocka", &.{"include"}, "-D_GNU_SOURCE " ++
        "-DHAVE_SIGNAL_H -DHAVE_STRINGS_H -DHAVE_INTTYPES_H -DHAVE_SIGLONGJMP -DHAVE_STRSIGNAL " ++
        "-DHAVE_STRUCT_TIMESPEC -DHAVE_CLOCK_REALTIME -DHAVE_GCC_THREAD_LOCAL_STORAGE");
    library.installHeader(options.path("cmocka/include/cmocka.h"), "cmocka.h");
    return library;
}

fn addTreeSitter(options: Options, library: *Build.Step.Compile) void {
    const runtime = "tree-sitter/vendor/tree-sitter/lib";
    const flags = "-std=c11 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE";
    options.compile(library, runtime, "src/lib", &.{ "include", "src" }, flags);
    library.installHeadersDirectory(options.path(runtime ++ "/include"), "", .{});
    for ([_][]const u8{
        "tree-sitter-javascript/src",
        "tree-sitter-typescript/typescript/src",
        "tree-sitter-typescript/tsx/src",
        "tree-sitter-toml/src",
    }) |grammar| options.compile(library, grammar, "parser scanner", &.{"."}, flags);
}

fn addLibuv(options: Options, library: *Build.Step.Compile) void {
    const os = options.target.result.os.tag;
    const unix_flags = "-fno-strict-aliasing -D_FILE_OFFSET_BITS=64 -D_LARGEFILE_SOURCE ";
    const unix = "async core dl fs getaddrinfo getnameinfo loop-watcher loop pipe poll process " ++
        "proctitle random-devurandom signal stream tcp thread tty udp ";
    const flags: []const u8, const names: []const u8 = switch (os) {
        .linux => .{
            unix_flags ++ "-D_GNU_SOURCE -D_POSIX_C_SOURCE=200112",
            unix ++ "linux procfs-exepath random-getrandom random-sysctl-linux",
        },
        .macos => .{
            unix_flags ++ "-D_DARWIN_UNLIMITED_SELECT=1 -D_DARWIN_USE_64_BIT_INODE=1",
            unix ++ "bsd-ifaddrs darwin darwin-proctitle fsevents kqueue random-getentropy",
        },
        .windows => .{
            "-fno-strict-aliasing -DWIN32_LEAN_AND_MEAN -D_CRT_DECLARE_NONSTDC_NAMES=0",
            "async core detect-wakeup dl error fs fs-event getaddrinfo getnameinfo handle " ++
                "loop-watcher pipe poll process process-stdio signal snprintf stream tcp " ++
                "thread tty udp util winapi winsock",
        },
        else => std.process.fatal("jtr builds for Linux, macOS and Windows, not {t}", .{os}),
    };
    const common = "fs-poll idna inet random strscpy strtok thread-common threadpool timer " ++
        "uv-common uv-data-getter-setters version";
    const platform = if (os == .windows) "libuv/src/win" else "libuv/src/unix";
    options.compile(library, "libuv/src", common, &.{ ".", "../include" }, flags);
    options.compile(library, platform, names, &.{ "..", "../../include" }, flags);
    library.installHeadersDirectory(options.path("libuv/include"), "", .{});
    if (os == .windows) for ([_][]const u8{
        "advapi32", "dbghelp", "iphlpapi", "ole32", "psapi", "shell32", "user32", "userenv", "ws2_32",
    }) |name| library.root_module.linkSystemLibrary(name, .{});
}

fn addPcre2(options: Options, library: *Build.Step.Compile) void {
    const generated = options.b.addWriteFiles();
    const header = options.path("pcre2/src/pcre2.h.generic");
    _ = generated.addCopyFile(header, "pcre2.h");
    _ = generated.addCopyFile(options.path("pcre2/src/config.h.generic"), "config.h");
    library.root_module.addIncludePath(generated.getDirectory());
    library.installHeader(header, "pcre2.h");

    const flags = "-DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DPCRE2_STATIC -DSUPPORT_UNICODE";
    for ([_][]const u8{
        "auto_possess", "chkdint",    "compile",      "compile_class", "config",     "context",
        "error",        "extuni",     "find_bracket", "jit_compile",   "maketables", "match",
        "match_data",   "newline",    "ord2utf",      "pattern_info",  "script_run", "string_utils",
        "study",        "substitute", "substring",    "tables",        "ucd",        "valid_utf",
        "xclass",
    }) |name| options.compile(library, "pcre2/src", options.b.fmt("pcre2_{s}", .{name}), &.{}, flags);
    library.root_module.addCSourceFile(.{
        .file = options.path("pcre2/src/pcre2_chartables.c.dist"),
        .flags = &.{ "-DHAVE_CONFIG_H", "-DPCRE2_CODE_UNIT_WIDTH=8", "-DPCRE2_STATIC" },
        .language = .c,
    });
}

fn addLibyaml(options: Options, library: *Build.Step.Compile) void {
    options.compile(library, "libyaml/src", "api loader parser reader scanner", &.{"../include"}, "" ++
        "-DYAML_DECLARE_STATIC -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 " ++
        "-DYAML_VERSION_PATCH=5 -DYAML_VERSION_STRING=\"0.2.5\"");
    library.installHeader(options.path("libyaml/include/yaml.h"), "yaml.h");
}
