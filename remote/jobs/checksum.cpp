#include "remote/jobs/checksum.h"

#include <QtEndian>

#include <array>

namespace kindling {
namespace {

constexpr quint32 polynomial = 0x04C11DB7;
constexpr std::size_t stride = 16;

/// tables[n][b] is the remainder of the byte b followed by n zeros, so many bytes can be taken at once.
constexpr auto tables = [] {
    std::array<std::array<quint32, 256>, stride> made{};
    for (quint32 byte = 0; byte < 256; ++byte) {
        quint32 remainder = byte << 24;
        for (auto &table : made) {
            for (int bit = 0; bit < 8; ++bit)
                remainder = (remainder << 1) ^ (remainder >> 31 != 0 ? polynomial : 0);
            table[byte] = remainder;
        }
    }
    return made;
}();

quint32 step(quint32 remainder, quint8 byte)
{
    return (remainder << 8) ^ tables[0][(remainder >> 24) ^ byte];
}

} // namespace

void Checksum::add(QByteArrayView bytes)
{
    m_length += bytes.size();
    quint32 remainder = m_remainder;
    for (std::array<quint8, stride> block{}; std::cmp_greater_equal(bytes.size(), stride); bytes.slice(stride)) {
        std::memcpy(block.data(), bytes.data(), stride);
        const quint32 first = qFromBigEndian<quint32>(block.data()) ^ remainder;
        remainder = 0;
#pragma GCC unroll 16
        for (std::size_t index = 0; index < stride; ++index)
            remainder ^= tables[stride - 1 - index][index < 4 ? (first >> (24 - (8 * index))) & 0xFF : block[index]];
    }
    for (const char byte : bytes)
        remainder = step(remainder, static_cast<quint8>(byte));
    m_remainder = remainder;
}

quint32 Checksum::value() const
{
    quint32 remainder = m_remainder;
    for (quint64 length = m_length; length > 0; length >>= 8)
        remainder = step(remainder, static_cast<quint8>(length));
    return ~remainder;
}

} // namespace kindling
