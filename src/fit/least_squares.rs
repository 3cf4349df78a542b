//! One step of Levenberg and Marquardt's method, with bounds.

/// A cost near a point, as `gradient·step + step·curvature·step / 2`.
pub struct Quadratic {
    pub gradient: Vec<f64>,
    pub curvature: Vec<Vec<f64>>,
}

impl Quadratic {
    /// For half the sum of the squares of `residuals`, which change by `columns` for each unknown. A column may be
    /// empty, which is all zeros.
    pub fn new(residuals: &[[f32; 3]], columns: &[Vec<[f32; 3]>]) -> Self {
        let mut curvature = vec![vec![0.0; columns.len()]; columns.len()];
        for (row, a) in columns.iter().enumerate() {
            for (column, b) in columns[..=row].iter().enumerate() {
                curvature[row][column] = dot(a, b);
                curvature[column][row] = curvature[row][column];
            }
        }
        Self { gradient: columns.iter().map(|column| dot(column, residuals)).collect(), curvature }
    }

    /// Adds `weight·(point[a] − point[b])² / 2`.
    pub fn tie(&mut self, point: &[f64], a: usize, b: usize, weight: f64) {
        for (own, other) in [(a, b), (b, a)] {
            self.gradient[own] += weight * (point[own] - point[other]);
            self.curvature[own][own] += weight;
            self.curvature[own][other] -= weight;
        }
    }

    /// The lowest place within `ranges`, once `damping` has been added to the curvature. An unknown that would leave
    /// its range is held at the end of it, and the others are solved again.
    pub fn minimum(&self, point: &[f64], ranges: &[[f64; 2]], damping: f64) -> Vec<f64> {
        let mut held: Vec<Option<f64>> = vec![None; point.len()];
        loop {
            let equation = |row: usize| {
                let mut equation = self.curvature[row].clone();
                equation[row] += damping;
                equation.push(-self.gradient[row]);
                if let Some(end) = held[row] {
                    equation.fill(0.0);
                    equation[row] = 1.0;
                    equation[point.len()] = end - point[row];
                }
                equation
            };
            let steps = solve((0..point.len()).map(equation).collect());
            let free = point.iter().zip(steps).map(|(from, step)| from + step);
            let free: Vec<f64> = free.zip(&held).map(|(free, held)| held.unwrap_or(free)).collect();
            let within: Vec<f64> =
                free.iter().zip(ranges).map(|(free, range)| free.clamp(range[0], range[1])).collect();
            let excess = |index: usize| (free[index] - within[index]).abs();
            let outside = (0..point.len()).filter(|&index| excess(index) > 0.0);
            match outside.max_by(|&a, &b| excess(a).total_cmp(&excess(b))) {
                Some(worst) => held[worst] = Some(within[worst]),
                None => return within,
            }
        }
    }
}

/// A plain loop, which a debug build runs several times as fast as an iterator.
fn dot(mut a: &[[f32; 3]], mut b: &[[f32; 3]]) -> f64 {
    let mut sum = 0.0;
    while let ([[x, y, z], rest_of_a @ ..], [[u, v, w], rest_of_b @ ..]) = (a, b) {
        sum += (*x * *u + *y * *v + *z * *w) as f64;
        a = rest_of_a;
        b = rest_of_b;
    }
    sum
}

/// Gauss–Jordan elimination. Each equation ends with its right side. A positive definite system needs no pivoting.
fn solve(mut equations: Vec<Vec<f64>>) -> Vec<f64> {
    for pivot in 0..equations.len() {
        let source = equations[pivot].clone();
        for (_, equation) in equations.iter_mut().enumerate().filter(|&(row, _)| row != pivot) {
            let factor = equation[pivot] / source[pivot];
            equation.iter_mut().zip(&source).skip(pivot).for_each(|(own, source)| *own -= factor * source);
        }
    }
    equations.iter().enumerate().map(|(row, equation)| equation[equations.len()] / equation[row]).collect()
}
