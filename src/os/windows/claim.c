// A claim is a named object, which lasts as long as a process has it open. An open handle to the
// folder itself would get in the way of renames inside it, and of its removal.
#include "os/claim.h"

#include "base/path.h"
#include "os/windows/wide.h"

intptr_t folder_claim(Arena *scratch, Str path) {
    DWORD attributes = GetFileAttributesW(wide_file_name(scratch, path));
    if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) ||
        !(attributes & FILE_ATTRIBUTE_DIRECTORY))
        return CLAIM_REFUSED;
    // The folder's name is random, and its path has several spellings.
    Str name = str_concat(scratch, S("Global\\"), path_name(path));
    HANDLE claim = CreateEventW(NULL, TRUE, FALSE, wide_from(scratch, name, NULL));
    if (!claim) return CLAIM_UNSUPPORTED;
    if (GetLastError() != ERROR_ALREADY_EXISTS) return (intptr_t)claim;
    CloseHandle(claim);
    return CLAIM_REFUSED;
}

void folder_release(intptr_t claim) {
    if (claim >= 0) CloseHandle((HANDLE)claim);
}
