// Long lines that are reproducible or need pivoting, on a grid of threads. Needs no Kokkos.
#pragma once

#include <viewkit/detail/lines/partitioned_qr.hpp>
#include <viewkit/detail/lines/speculative.hpp>

namespace viewkit::detail::lines {

/// Measured on an NVIDIA H200.
struct LongLineTuning {
  int least_chunk_rows = 64;
  int most_chunk_rows = 1024;
  int warm_up_rows = 48;
  /// A line gets these rounds, and one more for each so many chunks. That bounds the time that is
  /// lost on a line that does not forget.
  int least_rounds = 4;
  int chunks_per_round = 16;
  Index workspace_bytes = Index{256} << 20;
};

/// Takes all lines if they are reproducible, and else those with the status `needs_fallback`.
/// Lines have at least three rows.
template <class T, class B>
class LongLines {
 public:
  LongLines(const Lines& lines, bool is_reproducible, Index threads, const LongLineTuning& tuning)
      : lines_(lines), is_reproducible_(is_reproducible) {
    const Index count = lines.shape.count(), n = lines.length();
    const Index row_bytes = upper_width(lines.is_periodic) * sizeof(T) + sizeof(B);
    const Index fitting = greater<Index>(tuning.workspace_bytes / (n * row_bytes), 1);
    part_lines_ = equal_part(count, fitting);

    const Index chunks = greater<Index>(threads / part_lines_, 1);
    const Index rows = greater<Index>(lesser<Index>(divide_up(n, chunks), tuning.most_chunk_rows),
                                      tuning.least_chunk_rows);
    chunking_ = {static_cast<int>(rows), tuning.warm_up_rows,
                 tuning.least_rounds + divide_up(n, rows) / tuning.chunks_per_round};
  }

  /// The most threads that have work at one time.
  Index tasks() const {
    const Index rows = is_reproducible_ ? chunking_.rows : 2 * PartitionedQr<T, B>::radix;
    return part_lines_ * divide_up(lines_.length(), rows);
  }

  Index workspace_bytes() const {
    const Part part{lines_, 0, part_lines_};
    Arena for_qr, for_pivoting;
    if (!is_reproducible_) PartitionedQr<T, B>(part, for_qr);
    with_pivoting(part, for_pivoting, [](const auto&) {});
    return greater(for_qr.bytes, for_pivoting.bytes);
  }

  template <class Grid>
  VIEWKIT_INLINE void solve(Grid& grid, char* workspace) const {
    const Index count = lines_.shape.count();
    const auto is_marked = [&](Index line)
                               VIEWKIT_INLINED { return lines_.status_of(line) == needs_fallback; };
    if (!is_reproducible_ && !grid.any(count, is_marked)) return;
    for (Index first = 0; first < count; first += part_lines_) {
      const Part part{lines_, first, lesser(part_lines_, count - first)};
      Arena for_qr{workspace}, for_pivoting{workspace};
      if (!is_reproducible_) PartitionedQr<T, B>(part, for_qr).solve(grid);
      with_pivoting(part, for_pivoting, [&](const auto& pivoting) VIEWKIT_INLINED {
        pivoting.solve(grid, is_reproducible_);
      });
    }
  }

 private:
  VIEWKIT_RUNS_WHERE_ITS_ARGUMENT_DOES
  template <class Use>
  VIEWKIT_INLINE void with_pivoting(const Part& part, Arena& arena, const Use& use) const {
    lines_.is_periodic
        ? use(SpeculativePivoting<true, StrictOf<T>, StrictOf<B>>(part, chunking_, arena))
        : use(SpeculativePivoting<false, StrictOf<T>, StrictOf<B>>(part, chunking_, arena));
  }

  Lines lines_;
  bool is_reproducible_;
  Index part_lines_;  // So many lines share the workspace.
  Chunking chunking_;
};

}  // namespace viewkit::detail::lines
