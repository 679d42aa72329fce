// One .npy file for the Views of all ranks, stacked along their first index, through MPI-IO.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include <viewkit/detail/io/npy_rows.hpp>
#include <viewkit/detail/io/views.hpp>
#include <viewkit/detail/mpi/exchange.hpp>

namespace viewkit::detail {

/// One rank's access to the file, in which it moves its own bytes.
class SharedFile {
 public:
  /// `name` is what messages call it.
  SharedFile(const char* function, const std::string& path, std::string name, bool to_write)
      : function_(function), name_(std::move(name)), descriptor_path_(function, path, to_write) {
    check(MPI_File_open(MPI_COMM_SELF, descriptor_path_.text().c_str(),
                        to_write ? MPI_MODE_WRONLY : MPI_MODE_RDONLY, MPI_INFO_NULL, &file_),
          "open");
    MPI_File_set_errhandler(file_, MPI_ERRORS_RETURN);
  }
  ~SharedFile() {
    if (file_ != MPI_FILE_NULL) MPI_File_close(&file_);
  }
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  io::WriteAt writer() const {
    return [this](Index offset, std::string_view bytes) {
      const auto count = static_cast<int>(bytes.size());
      MPI_Status status;
      check(MPI_File_write_at(file_, offset, bytes.data(), count, MPI_BYTE, &status), "write");
      require_all(status, count, "write the file: is the disk full?");
    };
  }
  io::ReadAt reader() const {
    return [this](Index offset, char* data, Index bytes) {
      MPI_Status status;
      check(MPI_File_read_at(file_, offset, data, static_cast<int>(bytes), MPI_BYTE, &status),
            "read");
      require_all(status, static_cast<int>(bytes), "read the file: it was cut off meanwhile");
    };
  }

  void close() {
    MPI_File open = std::exchange(file_, MPI_FILE_NULL);
    check(MPI_File_close(&open), "close");
  }

 private:
  void check(int status, const char* action) const {
    if (status != MPI_SUCCESS)
      fail(function_, name_, ": cannot ", action, " the file: ", Exchange::text_of(status));
  }
  void require_all(const MPI_Status& status, int bytes, const char* action) const {
    int moved = 0;
    MPI_Get_count(&status, MPI_BYTE, &moved);
    if (moved != bytes) fail(function_, name_, ": cannot ", action);
  }

  const char* function_;
  std::string name_;
  io::DescriptorPath descriptor_path_;
  MPI_File file_ = MPI_FILE_NULL;
};

/// The Views of one or more ranks. One without rows may have any other extents.
struct Stacked {
  Shape shape;
  NumberType type;
  int rank;  ///< The first with rows.
  Shape wrong_shape = {};
  int wrong_shape_rank = -1;

  bool has_rows() const { return shape.extents[0] > 0; }

  void join(const Stacked& later) {
    if (wrong_shape_rank >= 0 || !later.has_rows()) return;
    if (!has_rows()) {
      *this = later;
      return;
    }
    Shape more = later.shape;
    more.extents[0] = shape.extents[0];
    const bool fits = type == later.type && shape.has_extents_of(more);
    wrong_shape = fits ? later.wrong_shape : later.shape;
    wrong_shape_rank = fits ? later.wrong_shape_rank : later.rank;
    if (fits) shape.extents[0] += later.shape.extents[0];
  }
};

/// `own()` returns this rank's shape. Throws on all ranks unless the Views can be stacked.
template <class Own>
Stacked stacked_over_ranks(const Exchange& exchange, NumberType type, const Own& own) {
  const Stacked all =
      exchange.join_one([&] { return Stacked{own(), type, exchange.rank()}; },
                        [](Stacked& earlier, const Stacked& later) { earlier.join(later); });
  if (all.wrong_shape_rank >= 0) {
    fail(exchange.function(),
         "the ranks' Views must have one element type, and differ only in their first extent, but "
         "rank ",
         all.wrong_shape_rank, " has ", extents_text(all.wrong_shape), " below ",
         extents_text(all.shape));
  }
  return all;
}

/// A DynRankView that was never allocated has rank 0, and stands for no rows.
template <class View>
Shape rows_of(const char* function, const View& view) {
  if (!data_of(view) && (rank_in(view) == 0 || shape_of(view).size() > 0)) return {1, {0}, {1}};
  require_rank(function, "view", view, 1, max_rank);
  return shape_of(view);
}

/// Rank 0 calls `open()`, and tells the others the header and the path.
template <class Open>
io::NpyFile opened_by_first_rank(const Exchange& exchange, const Open& open) {
  io::NpyFile file;
  exchange.agree([&] {
    if (exchange.rank() == 0) file = open();
  });
  exchange.broadcast(file.header, 0);
  exchange.broadcast(file.path, 0);
  return file;
}

/// The path is that of rank 0.
template <class Exec, class View>
void save_over_ranks(const Exchange& exchange, const Exec& exec, const std::string& path,
                     const View& view) {
  const char* const function = exchange.function();
  Shape own;
  std::optional<Call<Exec>> call;
  const Stacked all = stacked_over_ranks(exchange, number_type_of<ElementOf<View>>(), [&] {
    call.emplace(exec, function, view);
    return own = rows_of(function, view);
  });
  const io::NpyFile npy = opened_by_first_rank(
      exchange, [&] { return io::begin_npy(function, path, all.type, all.shape); });
  const io::NpyRows rows{function, path, npy.header, exchange.sum_before(own.extents[0])};

  exchange.agree([&] {
    if (own.size() == 0) return;
    SharedFile file(function, npy.path, path, /*to_write=*/true);
    rows.write(source_of(exec, view, function), file.writer());
    file.close();
  });
  exchange.agree([&] {
    if (npy.commit) npy.commit();
  });
}

template <class Exec, class View>
void load_over_ranks(const Exchange& exchange, const Exec& exec, std::string path,
                     const View& view) {
  const char* const function = exchange.function();
  Shape own;
  std::optional<Call<Exec>> call;
  std::optional<io::Target> target;
  const Stacked all = stacked_over_ranks(exchange, number_type_of<ElementOf<View>>(), [&] {
    call.emplace(exec, function, view);
    own = rows_of(function, view);
    if (own.size() > 0) target = target_of(exec, view, function);
    return own;
  });
  exchange.broadcast(path, 0);
  const io::NpyFile npy =
      opened_by_first_rank(exchange, [&] { return io::open_npy(function, path); });
  const io::NpyRows rows{function, path, npy.header, exchange.sum_before(own.extents[0])};
  const Shape& stored = npy.header.shape;
  if (!stored.has_extents_of(all.shape) &&
      (all.has_rows() || stored.rank == 0 || stored.extents[0] > 0)) {
    fail(function, path, ": the array is ", extents_text(stored),
         ", but the ranks' Views together are ", extents_text(all.shape));
  }

  std::optional<SharedFile> file;
  exchange.agree([&] {
    if (!target) return;
    file.emplace(function, npy.path, path, /*to_write=*/false);
    rows.read(*target, file->reader(), io::Pass::check);
  });
  exchange.agree([&] {
    if (target) rows.read(*target, file->reader(), io::Pass::load);
  });
}

}  // namespace viewkit::detail
