#pragma once

#include <mutex>

namespace kindling::ssh {

/// A mutex that a thread cannot take twice in a row while another waits. Commands and terminals share a libssh session,
/// and a command that waits for output takes the lock again at once.
class FairMutex
{
public:
    void lock()
    {
        const std::scoped_lock isNext(m_queue);
        m_mutex.lock();
    }

    void unlock() { m_mutex.unlock(); }

private:
    std::mutex m_queue;
    std::mutex m_mutex;
};

} // namespace kindling::ssh
