#pragma once

#include "remote/ssh/endpoint.h"
#include "remote/ssh/framing.h"
#include "remote/ssh/prompter.h"

#include <QDataStream>
#include <QLocalSocket>

namespace kindling::ssh {

QDataStream &operator<<(QDataStream &stream, const Endpoint &endpoint);
QDataStream &operator>>(QDataStream &stream, Endpoint &endpoint);
QDataStream &operator<<(QDataStream &stream, const Question::Prompt &prompt);
QDataStream &operator>>(QDataStream &stream, Question::Prompt &prompt);

/// What Kindling's processes send each other over a local socket. Each side waits for an Answer before it goes on.
struct Message
{
    /// Each comment lists the values of the message, and then those of its Answer.
    enum class Kind : quint8 {
        Answer,
        Failure, ///< kind, message, next step, whether the login is broken. It takes the place of an Answer

        // From a command to kindling-login, one on each connection
        LogIn,  ///< route → fingerprints
        Resume, ///< → fingerprints
        Run,    ///< script, timeout factor, input's size, whether output is streamed → exit code, output, errors

        // From kindling-login to the command, before that is answered
        TrustsHost, ///< host, fingerprint → whether the user does
        Ask,        ///< asker, instruction, prompts → whether the user answered, answers
        Log,        ///< line →
        Read,       ///< most bytes → bytes
        Sent,       ///< bytes so far →
        Output,     ///< bytes →

        // From kindling-askpass
        Prompt,  ///< text, SSH_ASKPASS_PROMPT → whether the user answered, answer
        HostKey, ///< fingerprint → whether the profile lists it

        // Added at the end, because a kindling-login of an earlier release may still be running
        OpenTerminal, ///< from a command: command, size →
        Exchange,     ///< from kindling-login, until the terminal ends: output → input, size
    };

    Kind kind = Kind::Answer;
    QByteArray body;

    static Message of(Kind kind, const auto &...values)
    {
        Message message{kind};
        QDataStream stream(&message.body, QIODevice::WriteOnly);
        ((stream << values), ...);
        return message;
    }

    static Message answer(const auto &...values) { return of(Kind::Answer, values...); }

    /// A value that the message lacks is left at its default.
    template<typename... Values>
    std::tuple<Values...> values() const
    {
        std::tuple<Values...> read{};
        QDataStream stream(body);
        std::apply([&](Values &...value) { ((stream >> value), ...); }, read);
        return read;
    }

    template<typename Value>
    Value value() const
    {
        return std::get<0>(values<Value>());
    }

    void writeTo(QLocalSocket &socket) const;

    /// std::nullopt, and nothing is consumed, unless a whole message has arrived.
    static std::optional<Message> readFrom(QLocalSocket &socket);

    /// Blocks. std::nullopt if the other side hangs up, or on a stop.
    static std::optional<Message> waitFor(QLocalSocket &socket, const std::stop_token &stop = {});
};

/// Blocks until `read` succeeds on what has arrived. False if the other side hangs up, or on a stop.
bool readWhole(QLocalSocket &socket, const std::function<void(QDataStream &)> &read, const std::stop_token &stop);

} // namespace kindling::ssh
