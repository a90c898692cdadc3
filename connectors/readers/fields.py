"""The fields that a column can be read as, and the names that each goes by.

This is the allow-list: a column that is not here, such as an owner's name or an agent's phone, is never kept.
"""

import re

# Where a file has several of a field's names, the earliest here wins.
_NAMES = {
    "id": "id zpid property_id home_id listing_key key",
    "mls": "mls_id mls_number mls_no mls mls_link listing_id listing_number",
    "parcel": "parcel parcel_number parcel_id parcel_no apn pin account_number accout_number",
    "url": "url property_url listing_url detail_url link",
    "address": "street_address address unparsed_address full_street_line property_address full_address "
    "situs_address site_address address_1 address_line_1 addr street",
    "street_number": "street_number house_number property_address_street_number",
    "street_dir": "street_dir street_dir_prefix property_address_street_dir",
    "street_name": "street_name property_address_street_name",
    "street_suffix": "street_suffix property_address_street_suffix",
    "street_dir_suffix": "street_dir_suffix",
    "unit": "unit unit_number apartment_number apt property_address_unit_number",
    "city": "city town",
    "state": "state state_or_province",
    "zip": "zip zip_code postal_code zip_or_postal_code postcode zip5",
    "area": "neighborhood neighbourhood neighborhoods mls_area_major area district",
    "area_number": "area_number market_area neighborhood_code",
    "lat": "lat latitude",
    "lon": "lon longitude lng long",
    "status": "standard_status status home_status listing_status mls_status stat",
    "type": "property_type home_type type type_of_property p_type prop_type",
    "subtype": "property_sub_type subtype",
    "price": "price current_price",
    "ask": "ask list_price asking_price listing_price ask_price asking",
    "original_ask": "original_ask original_list_price original_price",
    "sale_price": "sale_price sold_price close_price closing_price sale_amount sales_price selling_price sold_for",
    "sale_date": "sale_date sold_on sold_date date_sold close_date closing_date actual_close_date closed_date "
    "date_of_sale sales_date sale_date_mon_yr",
    "last_sale_price": "last_sale_price last_sold_price previous_sale_price",
    "last_sale_date": "last_sale_date last_sold_date previous_sale_date",
    "list_date": "list_date listed_on listing_date date_listed listed_date listing_contract_date on_market_date",
    "days_on_market": "days_on_market dom days_on_mls days_on_zillow cdom cdom_days_on_market",
    "observed_on": "observed_on as_of scraped_at timestamp",
    "estimate": "estimate zestimate estimated_value",
    "deed": "deed book_page reception_no reception_number document_number instrument_number",
    "caveat": "caveat",
    "distress": "distress distress_sale is_short_sale",
    "beds": "beds bedrooms bedrooms_total beds_total bed br",
    "baths": "baths bathrooms baths_total bathrooms_total bathrooms_total_decimal bath ba bathrooms_total_integer",
    "full_baths": "full_baths bathrooms_full baths_full f_baths",
    "half_baths": "half_baths bathrooms_half baths_half h_baths",
    "sqft": "sqft square_feet living_area sqft_living living_sqft sqft_liv_area approx_liv_area square_footage "
    "area_sqft size_sqft living_area_sqft gross_square_feet above_grade_finished_area above_grd_sf sf",
    "sqft_units": "sqft_units living_area_units",
    "lot_sqft": "lot_sqft sqft_lot lot_size_square_feet lot_size_sqft lot_square_feet land_square_feet land_sqft "
    "est_land_sf",
    "acres": "acres acreage lot_acres lot_size_acres",
    "lot_size": "lot_size_area lot_size lot_area",
    "lot_units": "lot_units lot_size_units lot_area_units lot_area_unit",
    "year_built": "year_built yr_built built",
    "hoa": "hoa hoa_month hoa_fee monthly_hoa_fee association_fee",
    "hoa_period": "hoa_period association_fee_frequency",
    "description": "description public_remarks",
    "condition": "condition",
    "quality": "quality grade",
    "view": "view",
    "waterfront": "waterfront waterfront_yn waterfront_property_yn",
    "floors": "floors stories",
    "garage": "garage garage_spaces parking_garage garage_cars",
    "fireplaces": "fireplaces fireplaces_total",
    "pool": "pool pool_yn pv_pool pool_private_yn",
    "basement_sqft": "basement_sqft bsmt_sqft sqft_basement basemt_tot_sf",
    "finished_basement_sqft": "finished_basement_sqft basemt_fin_sf below_grade_finished_area",
    "year_remodeled": "year_remodeled yr_renovated year_renovated",
    "irrigation_rights": "irrigation_rights irrigation_water_rights_yn",
    "use": "land_use use property_use",
    "zoning": "zoning zone",
    "assessed": "assessed assessed_value total_assessed_value",
}


def plain_name(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    # "$/SQUARE FEET" must not become "SQUARE FEET".
    name = re.sub(r"[\W_]", "", header.lower().replace("$/", "priceper")).removesuffix("usd")
    return "url" if name.startswith("urlsee") else name


def plain_names(names: str) -> tuple[str, ...]:
    return tuple(name.replace("_", "") for name in names.split())


FIELDS = {field: plain_names(names) for field, names in _NAMES.items()}
KNOWN_NAMES = frozenset(name for names in FIELDS.values() for name in names)
