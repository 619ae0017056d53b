# Builds under sanitizers. `zig build support` supplies the libraries, the flags and the list of
# sources. `kind` is asan (the unit tests too), tsan or fuzz.
kind := asan
support := zig-out/support
out := zig-out/$(if $(filter asan,$(kind)),sanitized,sanitized-$(kind))
include $(support)/sources.mk

asan := -fsanitize=address,undefined -fno-sanitize-recover=all
tsan := -fsanitize=thread -O1
fuzz := $(asan) -fsanitize=fuzzer-no-link -O1
sanitize := $($(kind)) -fno-omit-frame-pointer
objects := $(patsubst %.c,$(out)/%.o,$(core) $(support)/embedded.c)
testing_objects := $(patsubst %.c,$(out)/%.o,$(testing))
link = $(CC) $(sanitize) -o $@ $^ $(support)/libdependencies.a -lm -ldl -pthread

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:

$(out)/%.o: %.c $(support)/flags.txt .dev/sanitized.mk
	mkdir -p $(@D)
	$(CC) @$(support)/flags.txt $(sanitize) -g -MMD -MP -c -o $@ $<

# From an archive, each test links only the code that it reaches.
$(out)/libjtr.a: $(objects) $(testing_objects) $(support)/sources.mk $(support)/libdependencies.a
	rm -f $@
	$(AR) qcs $@ $(objects) $(testing_objects)

$(patsubst %.c,$(out)/%,$(tests)): %: %.o $(out)/libjtr.a $(support)/libcmocka.a
	$(link)

zig-out/bin/jtr-asan zig-out/bin/jtr-tsan: $(out)/$(main:.c=.o) $(out)/libjtr.a
	mkdir -p $(@D)
	$(link)

zig-out/bin/jtr-fuzz: $(out)/e2e/fuzz/entry_testing.o $(out)/libjtr.a $(support)/libcmocka.a
	mkdir -p $(@D)
	$(link) -fsanitize=fuzzer

-include $(patsubst %.c,$(out)/%.d,$(main) $(core) $(testing) $(tests))
