#include "core/engine/derived/edits.h"

#include "core/base/limits.h"
#include "core/base/overloaded.h"
#include "core/base/text.h"
#include "core/engine/cell_text.h"
#include "core/engine/derived/overlays.h"
#include "core/engine/local_snapshot.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"
#include "core/table/column_cache.h"

namespace milliard {
namespace {

/// A column that would cost more to read is computed once, and stored.
constexpr std::size_t mostReadingCost = 12;

class Editor {
public:
    Editor(Table table, const Digest& content, const Resources& resources, const Progress& progress)
        : m_table(std::move(table)), m_content(content), m_resources(resources), m_progress(progress) {}

    Table take() { return std::move(m_table); }

    void operator()(const CellEdit& edit) {
        const std::size_t place = placeOfScalar(edit.column);
        const ColumnInfo& column = m_table.info.columns[place];
        if (edit.row < 0 || edit.row >= m_table.info.rows) {
            fail("there is no row {}; the table has {}, counted from 0", withCommas(edit.row),
                 withCommas(m_table.info.rows));
        }
        replace(place, withCell(m_table.columns[place], column.type, edit.row,
                                edit.text ? parseCell(*edit.text, column) : Value()));
    }

    void operator()(const NewRows& edit) {
        if (edit.count < 1 || edit.count > limits::rows - m_table.info.rows) {
            fail("at least one row must be appended, and a table has at most {}", withCommas(limits::rows));
        }
        for (std::size_t place = 0; place < m_table.columns.size(); ++place) {
            if (ColumnPtr& column = m_table.columns[place]) {
                column = withNullRows(column, m_table.info.columns[place], m_table.info.rows);
            }
            m_table.info.columns[place].mayHoldNulls = true;
        }
        m_table.info.rows += edit.count;
    }

    void operator()(const ColumnEdit& edit) {
        const std::size_t place = placeOfScalar(edit.column);
        const ColumnInfo& column = m_table.info.columns[place];
        const std::shared_ptr<const Table>& context = tableOf(edit.rows.table);
        if (context->info.rows != m_table.info.rows) {
            fail("the rows to set belong to another table");
        }
        const StepPtr condition = edit.rows.where ? compileCondition(*edit.rows.where, context->info) : nullptr;
        StepPtr value = compile(edit.value, context->info);
        value = column.type == DataType::String ? requireText(value)
                : column.type == DataType::Bool ? toCondition(value)
                                                : requireNumber(value);
        if (value->type == DataType::Time && column.type == DataType::Time && value->timeUnit != column.timeUnit) {
            fail("{} counts time in another unit than {}", edit.value.text(), column.name);
        }
        if ((isInteger(column.type) || column.type == DataType::Time) && value->type != column.type) {
            // Beside a float32, the limits would be rounded.
            checkFit(isFloat(value->type) ? toFloat64(value) : value, column, {context, {condition}});
        }
        replace(place, withValues(m_table.columns[place], column.type, *context, value, condition));
        if (readingCost(*m_table.columns[place]) > mostReadingCost) {
            store(place);
        }
    }

    void operator()(const LabelEdit& edit) {
        ColumnInfo& column = m_table.info.columns[placeOf(edit.column)];
        if (edit.name != column.name) {
            if (trimmed(edit.name).empty() ||
                std::ranges::count(m_table.info.columns, edit.name, &ColumnInfo::name) > 0) {
                fail("a column needs a name that no other has");
            }
            // Results are remembered by a column's name, which another may have had.
            column.revision = m_content.low | 1;
        }
        column.name = edit.name;
        column.unit = edit.unit;
        column.ucd = edit.ucd;
        column.description = edit.description;
    }

    void operator()(const HeaderEdit& edit) {
        std::vector<HeaderEntry>& header = m_table.info.header;
        const bool isRemark = equalIgnoringCase(edit.key, "COMMENT") || equalIgnoringCase(edit.key, "HISTORY");
        const auto found = std::ranges::find_if(
            header, [&](const HeaderEntry& entry) { return !isRemark && equalIgnoringCase(entry.key, edit.key); });
        if (trimmed(edit.key).empty() || (!edit.value && found == header.end())) {
            fail("{}", isRemark ? "comments and history can only be added to" : "there is no such keyword");
        }
        if (!edit.value) {
            header.erase(found);
        } else if (found == header.end()) {
            header.push_back({edit.key, *edit.value, edit.comment});
        } else {
            *found = {found->key, *edit.value, edit.comment.empty() ? found->comment : edit.comment};
        }
    }

private:
    std::size_t placeOf(const std::string& name) const {
        const auto found = std::ranges::find(m_table.info.columns, name, &ColumnInfo::name);
        if (found == m_table.info.columns.end()) {
            fail("{} is no stored column; a virtual one changes with its definition", quotedName(name));
        }
        return static_cast<std::size_t>(found - m_table.info.columns.begin());
    }

    std::size_t placeOfScalar(const std::string& name) const {
        const ColumnInfo& column = m_table.info.columns[placeOf(name)];
        if (column.isArray() || !column.isReadable()) {
            fail("{} cannot be edited: {}", quotedName(name),
                 column.isReadable() ? "it holds arrays" : column.unreadableBecause);
        }
        return placeOf(name);
    }

    void replace(std::size_t place, ColumnPtr values) {
        m_table.columns[place] = std::move(values);
        ColumnInfo& column = m_table.info.columns[place];
        column.revision = m_content.low | 1;
        column.mayHoldNulls = true;
        column.isBlank = false;
    }

    void checkFit(const StepPtr& value, const ColumnInfo& column, const ChosenRows& rows) const {
        const auto [least, most] = rangeOfType(column.type);
        const auto isOutside =
            callStep("or", {callStep("<", {value, constantStep(least)}),
                            callStep(">", {value, constantStep(Expression::literal(most).value())})});
        const StepPtr misfit = isFloat(value->type)
                                   ? callStep("or", {isOutside, callStep("!=", {value, callStep("floor", {value})})})
                                   : isOutside;
        rows.scan(m_resources, m_progress, [&](Frame& frame, std::size_t) {
            const Chunk flags = frame.evaluate(*misfit);
            for (std::size_t row = 0; row < flags.size; ++row) {
                if (flags.values<std::uint8_t>()[row] != 0 && !flags.isNull(row)) {
                    fail("{} holds whole numbers from {} to {}, and row {} would get {}", quotedName(column.name),
                         rangeOfType(column.type).first, rangeOfType(column.type).second, withCommas(frame.rowAt(row)),
                         toText(valueAt(frame.evaluate(*value), row)));
                }
            }
        });
    }

    void store(std::size_t place) {
        const std::int64_t rows = m_table.info.rows;
        const TableInfo alone{.rows = rows, .columns = {m_table.info.columns[place]}};
        CacheWriter writer(m_content, static_cast<std::uint64_t>(rows) * byteSize(alone.columns[0].type));
        std::vector<ColumnAppender> appenders = writer.appenders(alone.columns, rows);
        ChunkBuffer buffer;
        for (std::int64_t first = 0; first < rows; first += maxChunkRows) {
            m_progress.report(static_cast<double>(first) / static_cast<double>(rows));
            appenders[0].append(m_table.columns[place]->read(
                {first, std::min(maxChunkRows, static_cast<std::size_t>(rows - first))}, buffer));
        }
        m_table.checkIntact();
        writer.addTable(alone, appenders);
        m_table.columns[place] = writer.useOnce()[0].table.columns[0];
    }

    Table m_table;
    Digest m_content;
    const Resources& m_resources;
    const Progress& m_progress;
};

} // namespace

Table applyEdit(const Editing& editing, const Digest& content, const Resources& resources, const Progress& progress) {
    Editor editor(*tableOf(editing.table), content, resources, progress);
    std::visit(editor, editing.edit);
    return editor.take();
}

} // namespace milliard
