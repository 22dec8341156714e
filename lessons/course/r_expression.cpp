#include "lessons/course/r_expression.h"

#include "lessons/course/limits.h"

#include <QRegularExpression>
#include <QScopeGuard>

namespace kindling::course {
namespace {

QString rLogical(bool value)
{
    return value ? QString("TRUE") : QString("FALSE");
}

/// Parses and evaluates in one pass, which works because no expression has an effect.
class REvaluator
{
public:
    REvaluator(const QString &text, RVariables variables) : m_variables(std::move(variables))
    {
        static const QRegularExpression token(R"re("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[\w.$]++|[=!]=|\S)re");
        for (const QRegularExpressionMatch &match : token.globalMatch(text))
            m_tokens << match.captured();
    }

    std::optional<RValue> evaluate()
    {
        RValue value = expression();
        return m_isUnderstood && m_tokens.isEmpty() ? std::optional<RValue>(std::move(value)) : std::nullopt;
    }

private:
    bool accept(const char *token)
    {
        const bool isNext = m_tokens.value(0) == QLatin1StringView(token);
        if (isNext)
            m_tokens.removeFirst();
        return isNext;
    }

    void expect(const char *token) { m_isUnderstood &= accept(token); }

    RValue giveUp()
    {
        m_isUnderstood = false;
        m_tokens.clear();
        return {};
    }

    RValue expression()
    {
        const auto leave = qScopeGuard([this] { --m_depth; });
        if (++m_depth > limits::nesting)
            return giveUp();
        if (accept("!"))
            return rLogical(expression() != "TRUE");
        if (accept("if")) {
            expect("(");
            const bool holds = enclosed(")") == "TRUE";
            const RValue first = expression();
            const RValue second = accept("else") ? expression() : RValue();
            return holds ? first : second;
        }
        RValue left = operand();
        if (accept("=="))
            return rLogical(left == operand());
        return accept("!=") ? rLogical(left != operand()) : left;
    }

    RValue enclosed(const char *end)
    {
        RValue value = expression();
        expect(end);
        return value;
    }

    RValue operand()
    {
        static const QRegularExpression escape(R"(\\(.))");
        if (accept("("))
            return enclosed(")");
        if (accept("{"))
            return enclosed("}");
        if (m_tokens.isEmpty())
            return giveUp();
        QString word = m_tokens.takeFirst();
        if (word.size() > 1 && (word.startsWith('"') || word.startsWith('\'')))
            return word.sliced(1).chopped(1).replace("\\n", "\n").replace(escape, R"(\1)");
        if (word == "TRUE" || word == "FALSE")
            return word;
        if (accept("("))
            return call(word);
        const std::optional<RValue> value = m_variables(word);
        return value ? *value : giveUp();
    }

    RValue call(const QString &function)
    {
        if (function == "is.null")
            return rLogical(!enclosed(")"));
        if (function == "print")
            return enclosed(")");
        if (function != "paste" && function != "paste0")
            return giveUp();
        QString separator = function == "paste" ? QString(" ") : QString();
        QStringList parts;
        for (bool hasMore = true; hasMore; hasMore = accept(",")) {
            if (accept("sep")) {
                expect("=");
                separator = expression().value_or("");
            } else if (const RValue part = expression()) {
                parts << *part;
            }
        }
        expect(")");
        return parts.join(separator);
    }

    RVariables m_variables;
    QStringList m_tokens;
    int m_depth = 0;
    bool m_isUnderstood = true;
};

} // namespace

std::optional<RValue> evaluateR(const QString &expression, const RVariables &variables)
{
    return REvaluator(expression, variables).evaluate();
}

} // namespace kindling::course
