//! A plot of series of points, with two axes and a legend.

use plotters::prelude::*;

use super::{
    Area, Axis, COLOURS, Drawn, FAINT_INK, Figure, GRID, INK, LINE_HEIGHT, Page, WIDTH, lettering,
};

const CHART_HEIGHT: i32 = 400;
/// The title, the legend and the caption begin where the chart's frame does.
const LEFT: i32 = 84;

/// A figure whose axes fit the points, and leave out those that they have no place for, such as 0
/// on a logarithmic one.
pub struct Plot {
    pub title: String,
    /// Small print below the figure.
    pub caption: String,
    pub x: Axis,
    pub y: Axis,
    /// Drawn in this order, each in the next colour.
    pub series: Vec<Series>,
}

pub struct Series {
    /// The entry in the legend. An empty one is left out.
    pub name: String,
    pub mark: Mark,
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// Dots, joined by a line.
    Line,
    /// A grey dashed line, to compare the others with.
    Guide,
    /// Bars from the foot of the plot, centred on their x. `width` is in the units of the x axis.
    Bars { width: f64 },
}

impl Series {
    pub fn new(
        name: impl Into<String>,
        mark: Mark,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self { name: name.into(), mark, points: points.into_iter().collect() }
    }
}

impl Figure for Plot {
    fn svg(&self) -> Drawn<String> {
        let legend = legend_entries(self);
        let legend_height = legend.last().map_or(0, |entry| entry.at.1 + LINE_HEIGHT);
        let body_height = legend_height + CHART_HEIGHT;
        Page { title: &self.title, caption: &self.caption, left: LEFT, body_height }.svg(|body| {
            let (legend_area, chart_area) = body.split_vertically(legend_height);
            legend.iter().try_for_each(|entry| entry.draw(&legend_area))?;
            draw_chart(&chart_area, self)
        })
    }
}

fn draw_chart(area: &Area, plot: &Plot) -> Drawn {
    let shapes: Vec<Vec<_>> = plot.series.iter().map(|series| shapes(plot, series)).collect();
    let all = shapes.iter().flatten();
    let x = plot.x.around(all.clone().flat_map(|shape| [shape.left, shape.right]));
    let y = plot.y.around(all.map(|shape| shape.top));
    let foot = y.range().start;

    let mut chart = ChartBuilder::on(area)
        .margin_top(8)
        .margin_left(12)
        .margin_right(28)
        .margin_bottom(8)
        .y_label_area_size(LEFT - 12)
        .x_label_area_size(48)
        .build_cartesian_2d(x, y)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .x_labels(17)
        .y_labels(10)
        .light_line_style(TRANSPARENT)
        .max_light_lines(0)
        .bold_line_style(GRID)
        .axis_style(FAINT_INK)
        .label_style(("sans-serif", 16, &INK))
        .axis_desc_style(("sans-serif", 17, &INK))
        .x_desc(&plot.x.title)
        .y_desc(&plot.y.title)
        .draw()?;

    for (place, ((series, colour), shapes)) in coloured(plot).zip(&shapes).enumerate() {
        let points = shapes.iter().map(|shape| (shape.left, shape.top));
        let stroke = colour.stroke_width(2);
        match series.mark {
            Mark::Line if place >= COLOURS.len() => {
                chart.draw_series(points.clone().map(|at| Circle::new(at, 3, stroke.filled())))?;
                let (dash, gap) = if place < 2 * COLOURS.len() { (8, 4) } else { (2, 4) };
                chart.draw_series(DashedLineSeries::new(points, dash, gap, stroke))
            }
            Mark::Line => chart.draw_series(LineSeries::new(points, stroke.filled()).point_size(3)),
            Mark::Guide => chart.draw_series(DashedLineSeries::new(points, 6, 4, stroke)),
            Mark::Bars { .. } => chart.draw_series(shapes.iter().map(|bar| {
                Rectangle::new([(bar.left, bar.top), (bar.right, foot)], colour.filled())
            })),
        }?;
    }
    Ok(())
}

fn coloured(plot: &Plot) -> impl Iterator<Item = (&Series, RGBColor)> {
    let in_turn = plot.series.iter().zip(COLOURS.into_iter().cycle());
    in_turn.map(|(series, own)| (series, if series.mark == Mark::Guide { FAINT_INK } else { own }))
}

/// A bar's top edge or, with no width, a point; as positions along the axes.
struct Shape {
    left: f64,
    right: f64,
    top: f64,
}

fn shapes(plot: &Plot, series: &Series) -> Vec<Shape> {
    let reach = if let Mark::Bars { width } = series.mark { width / 2.0 } else { 0.0 };
    let shape = |&(x, y): &(f64, f64)| Shape {
        left: plot.x.position(x - reach),
        right: plot.x.position(x + reach),
        top: plot.y.position(y),
    };
    let has_place = |shape: &Shape| shape.left.is_finite() && shape.top.is_finite();
    series.points.iter().map(shape).filter(has_place).collect()
}

struct LegendEntry<'a> {
    series: &'a Series,
    colour: RGBColor,
    /// How often the colours have come round. Lines are solid, then dashed, then dotted.
    lap: usize,
    at: (i32, i32),
}

/// The legend runs in lines above the chart, where it can cover no data.
fn legend_entries(plot: &Plot) -> Vec<LegendEntry<'_>> {
    let (mut x, mut y) = (LEFT, 0);
    (coloured(plot).enumerate().filter(|(_, (series, _))| !series.name.is_empty()))
        .map(|(place, (series, colour))| {
            let width = 48 + 7 * series.name.chars().count() as i32;
            if x > LEFT && x + width > WIDTH {
                (x, y) = (LEFT, y + LINE_HEIGHT);
            }
            x += width;
            LegendEntry { series, colour, lap: place / COLOURS.len(), at: (x - width, y) }
        })
        .collect()
}

impl LegendEntry<'_> {
    fn draw(&self, area: &Area) -> Drawn {
        let (x, y) = (self.at.0, self.at.1 + LINE_HEIGHT / 2);
        let (spans, reach): (&[_], _) = match self.series.mark {
            Mark::Line if self.lap == 0 => (&[(0, 20)], 1),
            Mark::Line if self.lap > 1 => (&[(0, 2), (6, 8), (12, 14), (18, 20)], 1),
            Mark::Line | Mark::Guide => (&[(0, 8), (12, 20)], 1),
            Mark::Bars { .. } => (&[(0, 20)], 6),
        };
        for (from, to) in spans {
            let corners = [(x + from, y - reach), (x + to, y + reach)];
            area.draw(&Rectangle::new(corners, self.colour.filled()))?;
        }
        Ok(area.draw_text(&self.series.name, &lettering(16, &INK), (x + 26, y))?)
    }
}
