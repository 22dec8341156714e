#pragma once

#include <libssh/libssh.h>
#include <libssh/sftp.h>

#include <memory>

namespace kindling::ssh {

template<auto release>
struct Release
{
    template<typename T>
    void operator()(T *handle) const
    {
        release(handle);
    }
};

inline void closeSession(ssh_session session)
{
    ssh_disconnect(session);
    ssh_free(session);
}

using SessionHandle = std::unique_ptr<ssh_session_struct, Release<closeSession>>;
using ChannelHandle = std::unique_ptr<ssh_channel_struct, Release<ssh_channel_free>>;
using KeyHandle = std::unique_ptr<ssh_key_struct, Release<ssh_key_free>>;
using SftpHandle = std::unique_ptr<sftp_session_struct, Release<sftp_free>>;
using FileHandle = std::unique_ptr<sftp_file_struct, Release<sftp_close>>;
using FolderHandle = std::unique_ptr<sftp_dir_struct, Release<sftp_closedir>>;
using AttributesHandle = std::unique_ptr<sftp_attributes_struct, Release<sftp_attributes_free>>;

struct Handles
{
    SessionHandle session;
    SftpHandle sftp; ///< opened when first needed, and closed before the session
};

} // namespace kindling::ssh
