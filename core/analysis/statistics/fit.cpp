#include "core/analysis/statistics/fit.h"

#include "core/base/limits.h"
#include "core/binning/moments.h"
#include "core/expr/compile.h"
#include "core/expr/conversion.h"

#include <Eigen/QR>

namespace milliard {
namespace {

using Matrix = Eigen::MatrixXd;

class Points {
public:
    Points(const FitRequest& request, const TableInfo& table)
        : m_x(toFloat64(compileNumber(request.x, table))), m_y(toFloat64(compileNumber(request.y, table))),
          m_error(request.error ? toFloat64(compileNumber(*request.error, table)) : constantStep(1.0)) {}

    /// Calls `visit(x, y, 1 / error)`.
    template <class Visit>
    void forEach(Frame& frame, const Visit& visit) const {
        const std::span<const double> x = frame.evaluate(*m_x).values<double>();
        const std::span<const double> y = frame.evaluate(*m_y).values<double>();
        const std::span<const double> error = frame.evaluate(*m_error).values<double>();
        for (std::size_t row = 0; row < x.size(); ++row) {
            if (std::isfinite(x[row]) && std::isfinite(y[row]) && error[row] > 0 && error[row] < HUGE_VAL) {
                visit(x[row], y[row], 1 / error[row]);
            }
        }
    }

private:
    StepPtr m_x;
    StepPtr m_y;
    StepPtr m_error;
};

/// The triangle R of a QR decomposition of all rows so far. Unlike the normal equations, it does not square the
/// problem's condition, and its last element is the norm of the residuals.
class Triangle {
public:
    explicit Triangle(Eigen::Index columns = 0)
        : m_rows(Matrix::Zero(columns + batchRows, columns)), m_count(columns) {}

    Matrix::RowXpr nextRow() {
        if (m_count == m_rows.rows()) {
            fold();
        }
        return m_rows.row(m_count++);
    }

    Matrix fold() {
        const Eigen::Index columns = m_rows.cols();
        Eigen::Ref<Matrix> filled = m_rows.topRows(m_count);
        const Eigen::HouseholderQR<Eigen::Ref<Matrix>> inPlace(filled);
        m_rows.topRows(columns).triangularView<Eigen::StrictlyLower>().setZero();
        m_count = columns;
        return m_rows.topRows(columns);
    }

private:
    static constexpr Eigen::Index batchRows = 1024;

    Matrix m_rows;
    Eigen::Index m_count;
};

/// Turns coefficients of (x - centre) / scale into those of x.
Matrix expansion(Eigen::Index terms, double centre, double scale) {
    Matrix powers = Matrix::Zero(terms, terms);
    powers(0, 0) = 1;
    for (Eigen::Index power = 1; power < terms; ++power) {
        for (Eigen::Index term = 0; term <= power; ++term) {
            powers(term, power) =
                ((term > 0 ? powers(term - 1, power - 1) : 0) - centre * powers(term, power - 1)) / scale;
        }
    }
    return powers;
}

std::vector<double> listOf(const Matrix& matrix) {
    return {matrix.data(), matrix.data() + matrix.size()};
}

void solve(const Matrix& triangle, double meanOfY, bool hasErrors, Fit& fit) {
    const Eigen::Index terms = triangle.cols() - 1;
    for (Eigen::Index term = 0; term < terms; ++term) {
        if (!(std::abs(triangle(term, term)) > 1e-11 * triangle.col(term).norm())) {
            return;
        }
    }
    const Matrix inverse =
        triangle.topLeftCorner(terms, terms).triangularView<Eigen::Upper>().solve(Matrix::Identity(terms, terms));
    Matrix scaled = inverse * triangle.topRightCorner(terms, 1);
    scaled(0, 0) += meanOfY;
    fit.chiSquared = triangle(terms, terms) * triangle(terms, terms);
    const double variance = hasErrors          ? 1
                            : fit.rows > terms ? fit.chiSquared / static_cast<double>(fit.rows - terms)
                                               : nullNumber;
    const Matrix toPlain = expansion(terms, fit.centre, fit.scale);
    fit.scaled = listOf(scaled);
    fit.covariance = listOf(variance * inverse * inverse.transpose());
    fit.coefficients = listOf(toPlain * scaled);
    fit.errors = listOf(std::sqrt(variance) * (toPlain * inverse).rowwise().norm());
}

} // namespace

double Fit::valueAt(double x) const {
    double value = 0;
    for (std::size_t term = scaled.size(); term-- > 0;) {
        value = value * (x - centre) / scale + scaled[term];
    }
    return value;
}

double Fit::errorAt(double x) const {
    double variance = 0;
    for (std::size_t index = 0; index < covariance.size(); ++index) {
        const std::size_t power = index / scaled.size() + index % scaled.size();
        variance += covariance[index] * std::pow((x - centre) / scale, power);
    }
    return std::sqrt(variance);
}

Fit fitPolynomial(const FitRequest& request, const ChosenRows& rows, const Resources& resources,
                  const Progress& progress) {
    if (request.degree < 0 || request.degree > limits::fitDegree) {
        fail("a fit's degree must be from 0 to {}", limits::fitDegree);
    }
    const Points points(request, rows.info());
    PerWorker<std::pair<std::int64_t, JointMoments>> parts(resources);
    rows.scan(resources, progress.part(0, 0.3), [&](Frame& frame, std::size_t worker) {
        auto part = parts[worker];
        points.forEach(frame, [&](double x, double y, double root) {
            ++part.first;
            part.second.add(x, y, root * root);
        });
        parts[worker] = part;
    });
    Fit fit;
    JointMoments moments;
    parts.forEach([&](const auto& part) {
        fit.rows += part.first;
        moments.merge(part.second);
    });
    fit.correlation = moments.correlation();
    fit.centre = moments.x.mean;
    fit.scale = moments.x.scatter > 0 ? std::sqrt(moments.x.variance()) : 1;

    const Eigen::Index terms = request.degree + 1;
    std::vector<Triangle> triangles(resources.workers(), Triangle(terms + 1));
    rows.scan(resources, progress.part(0.3, 1), [&](Frame& frame, std::size_t worker) {
        Triangle own = std::move(triangles[worker]);
        points.forEach(frame, [&](double x, double y, double root) {
            auto row = own.nextRow();
            const double scaled = (x - fit.centre) / fit.scale;
            row(terms) = root * (y - moments.y.mean);
            for (Eigen::Index term = 0; term < terms; ++term, root *= scaled) {
                row(term) = root;
            }
        });
        triangles[worker] = std::move(own);
    });
    Triangle whole(terms + 1);
    for (Triangle& part : triangles) {
        const Matrix folded = part.fold();
        for (Eigen::Index row = 0; row <= terms; ++row) {
            whole.nextRow() = folded.row(row);
        }
    }
    solve(whole.fold(), moments.y.mean, request.error.has_value(), fit);
    return fit;
}

} // namespace milliard
