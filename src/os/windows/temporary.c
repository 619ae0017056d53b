#include "os/temporary.h"

#include "base/path.h"
#include "os/windows/wide.h"

#include <aclapi.h>

static bool lets_others_write(const ACCESS_ALLOWED_ACE *entry) {
    static const WELL_KNOWN_SID_TYPE groups[] = {WinWorldSid, WinAuthenticatedUserSid,
                                                 WinBuiltinUsersSid, WinInteractiveSid};
    const DWORD writing = GENERIC_ALL | GENERIC_WRITE | FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY |
                          FILE_DELETE_CHILD | WRITE_DAC | WRITE_OWNER;
    if (entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE || !(entry->Mask & writing)) return false;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (IsWellKnownSid((PSID)&entry->SidStart, groups[i])) return true;
    }
    return false;
}

static bool is_user(PSID owner) {
    HANDLE token = NULL;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return false;
    union {
        TOKEN_USER user;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } found;
    DWORD size = 0;
    bool is_same = GetTokenInformation(token, TokenUser, &found, sizeof(found), &size) &&
                   EqualSid(owner, found.user.User.Sid);
    CloseHandle(token);
    return is_same;
}

// What an elevated process makes belongs to the administrators.
static bool is_trusted_owner(PSID owner) {
    return owner && (is_user(owner) || IsWellKnownSid(owner, WinBuiltinAdministratorsSid));
}

bool folder_is_private(Arena *scratch, Str path) {
    PSID owner = NULL;
    ACL *access = NULL;
    PSECURITY_DESCRIPTOR descriptor = NULL;
    if (GetNamedSecurityInfoW(wide_file_name(scratch, path), SE_FILE_OBJECT,
                              OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, NULL,
                              &access, NULL, &descriptor) != ERROR_SUCCESS)
        return false;
    bool is_private = access && is_trusted_owner(owner);
    for (DWORD i = 0; is_private && i < access->AceCount; i++) {
        void *entry = NULL;
        is_private = GetAce(access, i, &entry) && !lets_others_write(entry);
    }
    LocalFree(descriptor);
    return is_private;
}

// A claim is a named object, which lasts as long as a process has it open. An open handle to the
// folder itself would get in the way of renames inside it, and of its removal.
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
