// Groups the rows of CSV files by the text in one column. For each group it prints the number of
// rows, and the sum, least and greatest of the numbers in another column, where an empty field is
// no number. Keys are compared byte for byte. The PEs share out the files, which csv.hpp reads.
//
//     pealc++ -std=c++17 -O2 group_by.cpp -o group_by
//     pealrun -n 4 ./group_by city price sales-*.csv
#include <cmath>
#include <peal.hpp>

#include "csv.hpp"

struct group {
    std::uint64_t rows = 1;
    double sum = 0, least = HUGE_VAL, greatest = -HUGE_VAL;
};

static group merge(const group &a, const group &b)
{
    return {a.rows + b.rows, a.sum + b.sum, std::min(a.least, b.least),
            std::max(a.greatest, b.greatest)};
}

static group group_of_row(const csv_file &file, std::size_t column)
{
    std::string text(trimmed(file[column]));
    if (text.empty())
        return {};
    char *end;
    double number = std::strtod(text.c_str(), &end);
    if (*end || !std::isfinite(number) || text.find_first_of("xX") != text.npos)
        file.reject("'" + text.substr(0, 40) + "' is not a number of the form -1234.5");
    return {1, number, number, number};
}

static void print(const std::string &key, const group &group)
{
    std::printf("%s,%ju,%.15g", csv_field(key).c_str(), std::uintmax_t{group.rows}, group.sum);
    if (group.least <= group.greatest)
        std::printf(",%.15g,%.15g\n", group.least, group.greatest);
    else
        std::printf(",,\n");
}

// PE 0 collects the groups, and prints them in the order of their keys. A group travels as one
// string: its key, and then its bytes.
static void print_all(const char *key_name, const peal::map<std::string, group> &groups)
{
    std::vector<std::pair<std::string, group>> all;
    peal::stream<std::string> to_print([&](std::string_view item) {
        auto &[key, totals] =
            all.emplace_back(item.substr(0, item.size() - sizeof(group)), group{});
        std::memcpy(&totals, &item[key.size()], sizeof totals);
    });
    groups.for_each([&](std::string key, const group &totals) {
        to_print.send(0, key.append(reinterpret_cast<const char *>(&totals), sizeof totals));
    });
    peal::barrier();
    std::sort(all.begin(), all.end(), [](auto &a, auto &b) { return a.first < b.first; });
    if (peal::my_pe() == 0)
        std::printf("%s,rows,sum,min,max\n", csv_field(key_name).c_str());
    for (const auto &[key, totals] : all)
        print(key, totals);
}

int main(int argc, char **argv)
try {
    peal::job job;
    if (peal::my_pe() == 0 && argc < 4)
        throw std::runtime_error("usage: group_by KEY-COLUMN NUMBER-COLUMN FILE...");
    peal::map<std::string, group> groups(merge);
    for (int i = 3 + peal::my_pe(); i < argc; i += peal::n_pes()) {
        csv_file file(argv[i]);
        std::size_t keys = file.column(argv[1]), numbers = file.column(argv[2]);
        while (file.next()) {
            if (file[keys].size() > PEAL_MAX_KEY)
                file.reject("the key is longer than " + std::to_string(PEAL_MAX_KEY) + " bytes");
            groups.combine(file[keys], group_of_row(file, numbers));
        }
    }
    print_all(argv[1], groups);
} catch (const std::exception &fault) {
    std::fprintf(stderr, "group_by: %s\n", fault.what());
    return EXIT_FAILURE; // the launcher ends the other PEs
}
