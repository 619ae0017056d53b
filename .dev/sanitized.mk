# The unit tests and jtr-asan, under ASan and UBSan. `zig build support` supplies the libraries,
# the flags and the list of sources.
support := zig-out/support
out := zig-out/sanitized
include $(support)/sources.mk

sanitize := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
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

zig-out/bin/jtr-asan: $(out)/$(main:.c=.o) $(out)/libjtr.a
	mkdir -p $(@D)
	$(link)

-include $(patsubst %.c,$(out)/%.d,$(main) $(core) $(testing) $(tests))
