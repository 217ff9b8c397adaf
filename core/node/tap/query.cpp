#include "core/node/tap/query.h"

#include "core/base/text.h"
#include "core/formats/votable/documents.h"
#include "core/node/http/messages.h"
#include "core/query/syntax/tokens.h"

namespace milliard::node {
namespace {

MappedFilePtr fileAt(std::string_view uri, const Form& form, const FindResult& findResult) {
    if (constexpr std::string_view scheme = "param:"; uri.starts_with(scheme)) {
        const auto file = form.files.find(std::string(uri.substr(scheme.size())));
        if (file == form.files.end()) {
            refuse(400, "the request has no file for {}", shortened(uri));
        }
        return file->second;
    }
    MappedFilePtr result = findResult(uri);
    if (!result) {
        refuse(400, "this server fetches no URL; send the table with the request, as param:part, or name the result of "
                    "one of its own jobs");
    }
    return result;
}

/// From `name,param:part`.
TableState uploaded(std::string_view entry, const Form& form, const Adopt& adopt, const FindResult& findResult,
                    const Progress& progress) {
    const std::string name(trimmed(takeUntil(entry, ',')));
    const std::string_view uri = trimmed(entry);
    if (uri.empty() || adql::delimited(name) != name) {
        refuse(400, "write UPLOAD as name,param:part, with a plain name that ADQL does not reserve");
    }
    const auto table =
        std::make_shared<Table>(votable::readOnce(*fileAt(uri, form, findResult), "the upload " + name, progress));
    return {.table = adopt(table), .title = "TAP_UPLOAD." + name};
}

} // namespace

adql::PreparedQuery prepareQuery(const Form& form, const Catalogue& catalogue, const Adopt& adopt,
                                 const FindResult& findResult, const Progress& progress) {
    if (const std::string language = uppered(form.find("LANG").value_or("ADQL"));
        language != "ADQL" && language != "ADQL-2.0" && language != "ADQL-2.1") {
        refuse(400, "the only LANG is ADQL, and not '{}'", shortened(language));
    }
    const std::optional<std::string> text = form.find("QUERY");
    if (!text) {
        refuse(400, "QUERY is missing");
    }
    try {
        adql::checkSyntax(*text);
        std::vector<TableState> tables(catalogue.tables().size());
        std::ranges::transform(catalogue.tables(), tables.begin(), &PublishedTable::state);
        for (const std::string& uploads : form.all("UPLOAD")) {
            for (std::string_view rest = uploads; !rest.empty();) {
                TableState upload = uploaded(takeUntil(rest, ';'), form, adopt, findResult, progress);
                if (std::ranges::any_of(tables, [&](const TableState& table) {
                        return equalIgnoringCase(table.title, upload.title);
                    })) {
                    refuse(400, "two uploads are named {}", upload.title);
                }
                tables.push_back(std::move(upload));
            }
        }
        return {*text, tables};
    } catch (const ExpressionError& error) {
        throw Refusal(400, adql::describe(error, *text));
    }
}

} // namespace milliard::node
