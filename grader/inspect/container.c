#include "inspect/container.h"

#include "base/fail.h"
#include "cpu/api/fatbin_layout.h"

#include <ar.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define THIN_ARCHIVE_MAGIC "!<thin>\n"

enum { COMPRESSED = 0x1000 | 0x2000 | 0x8000, NEWER_CUBIN_ABI = 8 };

typedef struct {
    uint64_t start, size;
} Span;

typedef struct {
    Arena *arena;
    Container *container;
    const char *member;
    size_t module;
} Walk;

bool read_part(const Container *container, uint64_t offset, void *to, size_t size) {
    return offset <= INT64_MAX &&
           pread(container->descriptor, to, size, (off_t)offset) == (ssize_t)size;
}

static bool fits(Span span, uint64_t offset, uint64_t size) {
    return offset <= span.size && size <= span.size - offset;
}

static bool fetch(const Walk *walk, Span span, uint64_t offset, void *to, size_t size) {
    return fits(span, offset, size) && read_part(walk->container, span.start + offset, to, size);
}

static void add_cubin(Walk *walk, Packed cubin) {
    Container *container = walk->container;
    // sm_90 and sm_90a may share a fatbin.
    for (size_t i = container->cubins.count;
         i-- > 0 && container->cubins.items[i].module == walk->module;)
        if (container->cubins.items[i].architecture == cubin.architecture) walk->module++;
    cubin.module = walk->module;
    cubin.member = walk->member;
    *PUSH(walk->arena, container->cubins) = cubin;
}

static bool walk_entries(Walk *walk, Span body) {
    FatbinEntry entry;
    walk->module++;
    for (uint64_t at = 0; at < body.size; at += entry.header_size + entry.payload_size) {
        if (!fetch(walk, body, at, &entry, sizeof entry) || entry.header_size < sizeof entry ||
            !fits(body, at + entry.header_size, entry.payload_size))
            return false;
        if (entry.kind == FATBIN_CUBIN)
            add_cubin(walk, (Packed){.architecture = (int)(entry.architecture & 0xffff),
                                     .start = body.start + at + entry.header_size,
                                     .size = entry.payload_size,
                                     .header_size = entry.header_size,
                                     .is_compressed = entry.flags & COMPRESSED});
        else
            walk->container->has_ptx = true;
    }
    return true;
}

// The linker puts each file's fatbin after the last, with zeros between them.
static bool walk_fatbins(Walk *walk, Span span) {
    FatbinHeader header;
    for (uint64_t at = 0; fetch(walk, span, at, &header, sizeof header);) {
        if (!*header.magic) {
            at += sizeof(uint32_t);
            continue;
        }
        at += header.header_size;
        if (memcmp(header.magic, FATBIN_MAGIC, sizeof header.magic) != 0 ||
            header.header_size < sizeof header || !fits(span, at, header.body_size) ||
            !walk_entries(walk, (Span){span.start + at, header.body_size}))
            return false;
        at += header.body_size;
    }
    return true;
}

static bool walk_sections(Walk *walk, Span file, const Elf64_Ehdr *header, const char *wanted) {
    Elf64_Shdr first, names, section;
    if (!header->e_shoff) return true;
    if (!fetch(walk, file, header->e_shoff, &first, sizeof first)) return false;
    // Numbers too large for the header are in the first section.
    uint64_t count = header->e_shnum ? header->e_shnum : first.sh_size;
    uint64_t names_index = header->e_shstrndx == SHN_XINDEX ? first.sh_link : header->e_shstrndx;
    if (!fetch(walk, file, header->e_shoff + names_index * sizeof names, &names, sizeof names))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        char name[32] = {0};
        if (!fetch(walk, file, header->e_shoff + i * sizeof section, &section, sizeof section))
            return false;
        if (section.sh_type != SHT_PROGBITS ||
            !fetch(walk, file, names.sh_offset + section.sh_name, name, strlen(wanted) + 1) ||
            !same(name, wanted))
            continue;
        if (!fits(file, section.sh_offset, section.sh_size) ||
            !walk_fatbins(walk, (Span){file.start + section.sh_offset, section.sh_size}))
            return false;
    }
    return true;
}

static bool walk_elf(Walk *walk, Span file) {
    Elf64_Ehdr header;
    if (!fetch(walk, file, 0, &header, sizeof header) || header.e_ident[EI_CLASS] != ELFCLASS64)
        return false;
    if (header.e_machine == EM_CUDA) {
        int shift = header.e_ident[EI_ABIVERSION] >= NEWER_CUBIN_ABI ? 8 : 0;
        walk->module++;
        add_cubin(walk, (Packed){.architecture = (int)(header.e_flags >> shift & 0xff),
                                 .start = file.start,
                                 .size = file.size});
        return true;
    }
    size_t before = walk->container->cubins.count;
    if (!walk_sections(walk, file, &header, ".nv_fatbin")) return false;
    // Once -rdc code is linked, its unlinked form only says the same again.
    return walk->container->cubins.count > before ||
           walk_sections(walk, file, &header, "__nv_relfatbin");
}

// An archive may hold other things than code.
static bool walk_file(Walk *walk, Span file) {
    char magic[SELFMAG];
    if (!fetch(walk, file, 0, magic, sizeof magic)) return true;
    if (memcmp(magic, ELFMAG, SELFMAG) == 0) return walk_elf(walk, file);
    return memcmp(magic, FATBIN_MAGIC, sizeof magic) != 0 || walk_fatbins(walk, file);
}

// "/123" stands for the name at that offset of the member called "//".
static const char *member_name(const Walk *walk, const struct ar_hdr *header, Span long_names) {
    char name[256] = {0};
    memcpy(name, header->ar_name, sizeof header->ar_name);
    if (*name == '/') {
        uint64_t at = strtoull(name + 1, NULL, 10);
        if (at < long_names.size)
            fetch(walk, long_names, at, name, MIN(sizeof name - 1, long_names.size - at));
    }
    return arena_copy(walk->arena, name, strcspn(name, "/\n"));
}

static bool walk_archive(Walk *walk, Span file) {
    struct ar_hdr header;
    Span long_names = {0};
    for (uint64_t at = SARMAG; at < file.size;) {
        if (!fetch(walk, file, at, &header, sizeof header) ||
            memcmp(header.ar_fmag, ARFMAG, sizeof header.ar_fmag) != 0)
            return false;
        at += sizeof header;
        // The magic after the size ends the number.
        Span member = {at, strtoull(header.ar_size, NULL, 10)};
        if (!fits(file, at, member.size)) return false;
        if (memcmp(header.ar_name, "//", 2) == 0) long_names = member;
        walk->member = member_name(walk, &header, long_names);
        if (!walk_file(walk, member)) walk->container->is_damaged = true;
        at += member.size + member.size % 2;
    }
    return true;
}

static bool begins_with(const char *path, const char *magic) {
    char start[SARMAG] = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return false;
    bool is_read = pread(descriptor, start, sizeof start, 0) > 0;
    close(descriptor);
    return is_read && memcmp(start, magic, strlen(magic)) == 0;
}

bool is_container(const char *path) {
    return begins_with(path, ELFMAG) || begins_with(path, FATBIN_MAGIC) ||
           begins_with(path, ARMAG) || begins_with(path, THIN_ARCHIVE_MAGIC);
}

Container open_container(Arena *arena, const char *path) {
    Container container = {.path = path, .descriptor = open(path, O_RDONLY | O_CLOEXEC)};
    struct stat status;
    if (container.descriptor < 0 || fstat(container.descriptor, &status) != 0)
        fail("cannot read %s: %s", path, strerror(errno));
    if (begins_with(path, THIN_ARCHIVE_MAGIC))
        fail("%s is a thin archive, which only lists its objects. Inspect one of those.", path);
    Walk walk = {.arena = arena, .container = &container};
    Span file = {0, (uint64_t)status.st_size};
    if (!(begins_with(path, ARMAG) ? walk_archive : walk_file)(&walk, file))
        container.is_damaged = true;
    return container;
}

size_t lone_header(const Packed *cubin, unsigned char header[static 16]) {
    FatbinHeader made = {
        .version = 1, .header_size = sizeof made, .body_size = cubin->header_size + cubin->size};
    memcpy(made.magic, FATBIN_MAGIC, sizeof made.magic);
    memcpy(header, &made, sizeof made);
    return sizeof made;
}
