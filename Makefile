BUILD ?= build
CFLAGS ?= -O2 -g -flto=auto -fno-plt
PACKAGES := fcgi mysqlclient libmemcached json-c glib-2.0 libsodium libqrencode libpng \
	libmaxminddb yaml-0.1

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 \
	$(if $(CI),-Werror)
HARDENING := -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong \
	-fstack-clash-protection -fPIE
COMPILE_FLAGS = -std=gnu11 -D_GNU_SOURCE -pthread -Ifcgi -DBUILD_DIR='"$(BUILD)"' \
	$(LIBRARY_FLAGS) $(WARNINGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS)
LINK_FLAGS = -pthread -pie -Wl,-z,relro,-z,now $(CFLAGS) $(LDFLAGS)
LIBRARY_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
LIBRARIES = $(shell pkg-config --libs $(PACKAGES)) -lcsv -lm

SOURCES := $(sort $(shell find fcgi -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
MIGRATIONS := $(sort $(wildcard sql/[0-9]*.sql))
EMBEDDED := $(BUILD)/migrations.sql conf/linklet.conf $(wildcard fcgi/*/assets/*)

.PHONY: all clean
all: $(BUILD)/linklet

$(BUILD)/linklet: $(OBJECTS)
	$(CC) $(LINK_FLAGS) -o $@ $^ $(LIBRARIES)

# Everything but main(), for the unit tests and the fuzzers.
$(BUILD)/liblinklet.a: $(filter-out $(BUILD)/fcgi/main.o,$(OBJECTS))
	$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) -MMD -MP -c -o $@ $<

# The compiler does not report files that the assembler includes, and link-time optimisation would
# part their labels from the code that uses them.
EMBEDDERS := $(patsubst %.c,$(BUILD)/%.o,$(shell grep -l '^EMBED' $(SOURCES)))
$(EMBEDDERS): $(EMBEDDED)
$(EMBEDDERS): override CFLAGS += -fno-lto

# A form feed ends each migration.
$(BUILD)/migrations.sql: $(MIGRATIONS)
	@mkdir -p $(@D)
	for file in $^; do cat $$file; printf '\f'; done > $@

clean:
	$(RM) -r $(BUILD)

include $(sort $(wildcard mk/*.mk))
-include $(OBJECTS:.o=.d)
