#include "app/core/store/tensorboard.h"

#include <QtEndian>

namespace kindling::tensorboard {
namespace {

/// One field of a protobuf message.
struct Field
{
    quint64 number = 0;
    quint64 integer = 0;
    QByteArrayView bytes; ///< of any other type
};

std::optional<quint64> takeVarint(QByteArrayView &bytes)
{
    quint64 value = 0;
    for (int shift = 0; shift < 64 && !bytes.isEmpty(); shift += 7) {
        const auto byte = static_cast<quint8>(bytes.front());
        bytes.slice(1);
        value |= quint64{byte & 0x7FU} << shift;
        if (byte < 0x80)
            return value;
    }
    return std::nullopt;
}

/// Those before the first fault.
QList<Field> fieldsOf(QByteArrayView bytes)
{
    enum WireType : std::uint8_t { Varint = 0, EightBytes = 1, Delimited = 2, FourBytes = 5 };
    QList<Field> fields;
    while (const std::optional<quint64> key = takeVarint(bytes)) {
        const quint64 type = *key & 7U;
        const std::optional<quint64> count = type == Varint || type == Delimited ? takeVarint(bytes)
                                             : type == EightBytes                ? std::optional(quint64{8})
                                             : type == FourBytes                 ? std::optional(quint64{4})
                                                                                 : std::nullopt;
        if (!count || (type != Varint && std::cmp_greater(*count, bytes.size())))
            break;
        const auto length = static_cast<qsizetype>(type == Varint ? 0 : *count);
        fields.append({.number = *key >> 3U, .integer = *count, .bytes = bytes.first(length)});
        bytes.slice(length);
    }
    return fields;
}

Field fieldIn(const QList<Field> &fields, quint64 number)
{
    const auto found = std::ranges::find(fields, number, &Field::number);
    return found == fields.end() ? Field() : *found;
}

template<typename Number>
std::optional<double> numberIn(const Field &field)
{
    return std::cmp_equal(field.bytes.size(), sizeof(Number))
               ? std::optional<double>(qFromLittleEndian<Number>(field.bytes.data()))
               : std::nullopt;
}

/// A Summary.Value has a plain number, or a tensor that holds one.
std::optional<double> scalarIn(const QList<Field> &value)
{
    enum ValueField : std::uint8_t { SimpleValue = 2, Tensor = 8 };
    enum TensorField : std::uint8_t { Type = 1, Content = 4, Floats = 5, Doubles = 6 };
    enum TensorType : std::uint8_t { Float = 1, Double = 2 };
    const QList<Field> tensor = fieldsOf(fieldIn(value, Tensor).bytes);
    const Field content = fieldIn(tensor, Content);
    switch (fieldIn(tensor, Type).integer) {
    case Float: return numberIn<float>(content.number == 0 ? fieldIn(tensor, Floats) : content);
    case Double: return numberIn<double>(content.number == 0 ? fieldIn(tensor, Doubles) : content);
    default: return numberIn<float>(fieldIn(value, SimpleValue));
    }
}

void readEvent(QByteArrayView bytes, const std::function<void(const Scalar &)> &take)
{
    enum EventField : std::uint8_t { Step = 2, Summary = 5 };
    constexpr quint64 tagField = 1;
    const QList<Field> event = fieldsOf(bytes);
    for (const Field &entry : fieldsOf(fieldIn(event, Summary).bytes)) {
        const QList<Field> value = fieldsOf(entry.bytes);
        if (const std::optional<double> number = scalarIn(value))
            take({QString::fromUtf8(fieldIn(value, tagField).bytes), static_cast<qint64>(fieldIn(event, Step).integer),
                  *number});
    }
}

} // namespace

bool isEventFile(const QString &path)
{
    return path.section('/', -1).contains("tfevents");
}

void readScalars(QIODevice &file, const std::function<void(const Scalar &)> &take)
{
    // A record is its length, a checksum, its bytes and another checksum.
    constexpr qint64 checksumBytes = 4;
    constexpr qint64 headerBytes = 8 + checksumBytes;
    constexpr qint64 largestScalars = 1 << 20; // a larger record holds pictures or a graph
    for (QByteArray header; (header = file.read(headerBytes)).size() == headerBytes;) {
        const auto length = qFromLittleEndian<qint64>(header.constData());
        if (length < 0 || length > file.size() - file.pos())
            return;
        if (length <= largestScalars)
            readEvent(file.read(length), take);
        file.skip(checksumBytes + (length <= largestScalars ? 0 : length));
    }
}

} // namespace kindling::tensorboard
