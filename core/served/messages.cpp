#include "core/served/messages.h"

#include "core/served/bytes.h"
#include "core/served/fields.h"

namespace milliard::served {
namespace {

using CategoryCounts = decltype(Categories::counts);

class Encoder {
public:
    template <class T>
    void put(const T& value) {
        if constexpr (std::is_floating_point_v<T>) {
            out.plain(&value);
        } else if constexpr (std::is_signed_v<T>) {
            out.natural(zigzag(value));
        } else if constexpr (std::is_unsigned_v<T> || std::is_enum_v<T>) {
            out.natural(static_cast<std::uint64_t>(value));
        } else {
            std::apply([this](const auto&... fields) { (this->put(fields), ...); }, Fields<T>::of(value));
        }
    }

    template <class T>
    void put(const std::optional<T>& value) {
        putIfAny(value);
    }

    template <class T>
    void put(const std::vector<T>& values) {
        put(values.size());
        for (const T& value : values) {
            put(value);
        }
    }

    template <class... Kinds>
    void put(const std::variant<Kinds...>& value) {
        put(value.index());
        std::visit([this](const auto& held) { this->put(held); }, value);
    }

    void put(const std::shared_ptr<const Result>& result) { putIfAny(result); }
    void put(const Null& /*nothing*/) {}
    void put(const std::string& text) { out.text(text); }
    void put(const Expression& expression) { out.text(expression.text()); }
    void put(const std::vector<double>& values) { out.numbers(values); }
    void put(const Chunk& chunk) { out.chunk(chunk); }

    void put(const CategoryCounts& counts) {
        put(counts.size());
        for (const auto& [name, count] : counts) {
            put(name);
            put(count);
        }
    }

    void put(const Batch& batch) {
        put(batch.rows);
        put(batch.columns);
    }

    void put(const Groups& groups) {
        put(groups.columns);
        put(groups.values);
    }

    ByteWriter out;

private:
    void putIfAny(const auto& held) {
        put(static_cast<bool>(held));
        if (held) {
            put(*held);
        }
    }
};

class Decoder {
public:
    explicit Decoder(std::string_view bytes) : in(bytes) {}

    template <class T>
    void get(T& value) {
        if constexpr (std::is_floating_point_v<T>) {
            value = in.plain<T>();
        } else if constexpr (std::is_signed_v<T>) {
            value = static_cast<T>(unzigzag(in.natural(std::numeric_limits<std::make_unsigned_t<T>>::max())));
        } else if constexpr (std::is_unsigned_v<T>) {
            value = static_cast<T>(in.natural(std::numeric_limits<T>::max()));
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(in.natural(static_cast<std::uint64_t>(lastOf(T{}))));
        } else {
            std::apply([this](auto&... fields) { (this->get(fields), ...); }, Fields<T>::of(value));
        }
    }

    template <class T>
    void get(std::optional<T>& value) {
        if (in.natural(1) == 1) {
            T held{};
            get(held);
            value = std::move(held);
        }
    }

    /// It grows only by the items that are really there.
    template <class T>
    void get(std::vector<T>& values) {
        values.clear();
        for (std::size_t left = in.count(); left > 0; --left) {
            get(values.emplace_back());
        }
    }

    template <class... Kinds>
    void get(std::variant<Kinds...>& value) {
        const std::uint64_t wanted = in.natural(sizeof...(Kinds) - 1);
        std::uint64_t index = 0;
        ((index++ == wanted ? get(value.template emplace<Kinds>()) : void()), ...);
    }

    void get(std::shared_ptr<const Result>& result) {
        if (in.natural(1) == 1) {
            const auto read = std::make_shared<Result>();
            get(*read);
            result = read;
        }
    }

    void get(Null& /*nothing*/) {}
    void get(std::string& text) { text = in.text(); }
    void get(Expression& expression) { expression = Expression::parse(in.text()); }
    void get(std::vector<double>& values) { values = in.numbers(); }

    void get(CategoryCounts& counts) {
        for (std::size_t left = in.count(); left > 0; --left) {
            get(counts[std::string(in.text())]);
        }
    }

    void get(Batch& batch) {
        get(batch.rows);
        batch.columns = chunksInto(batch.storage);
    }

    void get(Groups& groups) {
        get(groups.columns);
        const auto storage = std::make_shared<std::vector<ChunkBuffer>>();
        groups.values = chunksInto(*storage);
        groups.storage = storage;
    }

    ByteReader in;

private:
    std::vector<Chunk> chunksInto(std::vector<ChunkBuffer>& storage) {
        std::vector<Chunk> chunks;
        storage.resize(in.natural(2 * limits::columns));
        std::ranges::transform(storage, std::back_inserter(chunks),
                               [this](ChunkBuffer& each) { return in.chunk(each); });
        return chunks;
    }
};

} // namespace

template <class Message>
std::string encode(const Message& message) {
    Encoder encoder;
    encoder.put(message);
    return encoder.out.take();
}

template <class Message>
Message decode(std::string_view bytes) {
    Decoder decoder(bytes);
    Message message;
    decoder.get(message);
    decoder.in.requireEnd();
    return message;
}

template std::string encode(const Opening&);
template std::string encode(const Offer&);
template std::string encode(const Question&);
template std::string encode(const Answer&);
template std::string encode(const WatchNews&);
template std::string encode(const Engine::Indexing&);
template Opening decode(std::string_view);
template Offer decode(std::string_view);
template Question decode(std::string_view);
template Answer decode(std::string_view);
template WatchNews decode(std::string_view);
template Engine::Indexing decode(std::string_view);

} // namespace milliard::served
