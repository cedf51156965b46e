// Reads CSV as RFC 4180 has it and as spreadsheets save it. Lines end with LF, CR or both, and a
// byte order mark may come first. The first row names the columns, and its first comma, semicolon
// or tab is the file's separator. Rows with nothing in them are passed over.
#ifndef CSV_HPP
#define CSV_HPP

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

inline std::string_view trimmed(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// The text as one field of a row with commas.
inline std::string csv_field(std::string_view text)
{
    if (text.find_first_of(",\"\r\n") == text.npos)
        return std::string(text);
    std::string quoted = "\"";
    for (char byte : text)
        quoted.append(byte == '"' ? 2 : 1, byte);
    return quoted + '"';
}

// A fault throws a std::runtime_error that says "path:line: cause".
class csv_file
{
public:
    explicit csv_file(const char *path) : path_(path), file_(std::fopen(path, "rb"))
    {
        if (!file_)
            throw std::runtime_error(path_ + ": " + std::strerror(errno));
        advance();
        if (!next())
            reject("there is no header");
        names_ = fields_;
    }

    std::size_t column(std::string_view name) const
    {
        auto is_named = [&](const std::string &each) { return trimmed(each) == name; };
        auto count = std::count_if(names_.begin(), names_.end(), is_named);
        if (count != 1) {
            std::string header;
            for (const std::string &each : names_)
                header += " '" + each + "'";
            reject((count ? "several columns are named '" : "no column is named '") +
                   std::string(name) + "'; the header has" + header.substr(0, 200));
        }
        return std::size_t(std::find_if(names_.begin(), names_.end(), is_named) - names_.begin());
    }

    // Moves to the next row. False at the end of the file.
    bool next()
    {
        auto is_blank = [](const std::string &field) { return trimmed(field).empty(); };
        do {
            if (ahead_ == EOF)
                return false;
            read_row();
        } while (std::all_of(fields_.begin(), fields_.end(), is_blank));
        if (!names_.empty() && fields_.size() != names_.size())
            reject("the header has " + std::to_string(names_.size()) +
                   " fields, but this row has " + std::to_string(fields_.size()));
        return true;
    }

    const std::string &operator[](std::size_t column) const { return fields_[column]; }

    [[noreturn]] void reject(const std::string &cause) const
    {
        throw std::runtime_error(path_ + ":" + std::to_string(row_line_) + ": " + cause);
    }

private:
    // Reads one more byte, and returns the one before it.
    char advance()
    {
        int byte = ahead_;
        ahead_ = getc_unlocked(file_.get());
        if (ahead_ == EOF && std::ferror(file_.get()))
            throw std::runtime_error(path_ + ": " + std::strerror(errno));
        if (byte == 0)
            reject("a zero byte, so this is not ASCII or UTF-8 text");
        line_ += byte == '\n' || (byte == '\r' && ahead_ != '\n');
        return char(byte);
    }

    bool ends_field()
    {
        if (!separator_ && names_.empty() && (ahead_ == ',' || ahead_ == ';' || ahead_ == '\t'))
            separator_ = ahead_;
        return ahead_ == (separator_ ? separator_ : ',') || ahead_ == '\n' || ahead_ == '\r' ||
               ahead_ == EOF;
    }

    // A quote has a meaning only at the start of a field, or after spaces there.
    void read_field(std::string &field)
    {
        while (!ends_field() && (ahead_ != '"' || !trimmed(field).empty())) {
            field += advance();
            if (line_ == 1 && field == "\xef\xbb\xbf")
                field.clear();
        }
        if (ahead_ != '"')
            return;
        field.clear();
        for (advance();;) {
            if (ahead_ == EOF)
                reject("a quote is never closed");
            char byte = advance();
            if (byte == '"' && ahead_ != '"')
                break;
            field += byte == '"' ? advance() : byte;
        }
        while (!ends_field())
            if (advance() != ' ')
                reject("text follows a closing quote; a quote within quotes must be doubled");
    }

    void read_row()
    {
        row_line_ = line_;
        fields_.clear();
        char end;
        do {
            read_field(fields_.emplace_back());
            end = ahead_ == EOF ? '\n' : advance();
        } while (end != '\n' && end != '\r');
        if (end == '\r' && ahead_ == '\n')
            advance();
    }

    struct closer {
        void operator()(std::FILE *file) const { std::fclose(file); }
    };

    std::string path_;
    std::unique_ptr<std::FILE, closer> file_;
    int ahead_ = EOF, separator_ = 0;
    std::size_t line_ = 1, row_line_ = 1;
    std::vector<std::string> names_, fields_;
};

#endif
